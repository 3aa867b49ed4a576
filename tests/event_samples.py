"""Invented reports of events, and ways to look at what became of them."""

from protestwire.readers.base import ReadOptions
from protestwire.schema.places import Place
from protestwire.store.labels.review_labels import Answer
from protestwire.store.runs.runs import Job
from protestwire.workflows.labels import reviewing
from protestwire.workflows.pipeline import run_pipeline
from tests.support import query, story

NAIROBI = Place("KE", "Nairobi County", "Nairobi", 184745, -1.28, 36.82, "city")
NURSES = "About 500 nurses marched in Nairobi on Monday to protest against unpaid allowances."
NURSES_AGAIN = "Nurses angry over allowances held a protest march in Kenya, police said."
STUDENTS = "Students marched in Nairobi on Monday to protest against a rise in tuition fees."
WIRE = (
    "Thousands of farmers marched through Lyon on Monday to protest against diesel prices. "
    "The protesters blocked two bridges with tractors and dumped manure outside the prefecture. "
    "The agriculture ministry has promised an answer by the end of the harvest. "
    "Fuel now makes up a fifth of a cereal grower's costs, according to their union."
)


def told(number, text, day="2024-03-05"):
    return story(number, text, date=day)


def grouping(database):
    rows = query(
        database,
        """SELECT array_agg(DISTINCT split_part(url, '/', 4)) FROM events
           LEFT JOIN event_mentions USING (event_id) LEFT JOIN articles USING (article_id)
           GROUP BY event_id ORDER BY 1""",
    )
    return ["".join(names) for (names,) in rows]


def cite(database):
    ((event_id,),) = query(database, "SELECT event_id FROM events")
    return event_id


def fate(database, event_id):
    (row,) = query(database, f"SELECT state, event_id FROM event_ids WHERE cited_id = '{event_id}'")
    return row


def article_id(database, name):
    ((found,),) = query(database, f"SELECT article_id FROM articles WHERE url LIKE '%/{name}'")
    return found


def event_of(database, name, where="true"):
    ((found,),) = query(
        database,
        f"""SELECT DISTINCT event_id FROM events JOIN event_mentions USING (event_id)
            WHERE article_id = '{article_id(database, name)}' AND {where}""",
    )
    return found


def label(database, name, text, kind, by="coder1", way="chosen"):
    """No kind means no event."""
    key = article_id(database, name)
    with database.transaction() as cursor:
        reviewing.label(cursor, key, text, way, Answer(bool(kind), kind, by))


def reclassify(database, model):
    run_pipeline(database, [], ReadOptions(), str(model), job=Job("backfill", None, "all"))
