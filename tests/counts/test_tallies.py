from concurrent.futures import ThreadPoolExecutor

from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.exports.typed_filters import parse_filters
from protestwire.reports.overview import contents
from protestwire.store.counts import events, tallies
from protestwire.store.database import limit_waiting
from protestwire.store.views.exports import snapshot
from protestwire.workflows.forgetting.forget import forget
from protestwire.workflows.forgetting.selection import Selection
from protestwire.workflows.placing import set_outlet
from protestwire.workflows.study.scopes import scoped
from tests.counts.plain_events import add_events, check_events
from tests.support import ingest, query, story, write_lines

# What is kept, and the same counted afresh.
RECOUNTS = {
    "TABLE daily_articles": """
        SELECT source, published_on, language, classified_by, count(*), count(duplicate_of),
               count(*) - count(is_event_article),
               count(is_event_article) FILTER (WHERE duplicate_of IS NULL),
               count(*) FILTER (WHERE is_event_article), count(*) FILTER (WHERE is_partial)
        FROM articles GROUP BY 1, 2, 3, 4""",
    "SELECT source, first_day, days FROM coverage_gaps": """
        SELECT source, day + 1, step - 1 FROM (
            SELECT *, (array_agg(step) OVER steps)[(count(step) OVER steps + 1) / 2] AS usual FROM (
                SELECT source, published_on AS day,
                       lead(published_on) OVER (PARTITION BY source ORDER BY published_on)
                       - published_on AS step
                FROM articles WHERE published_on IS NOT NULL GROUP BY 1, 2) AS days
            WINDOW steps AS (PARTITION BY source ORDER BY step
                             ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)) AS judged
        WHERE step >= least(4 * usual, 100)""",
    """SELECT classified_by, sum(articles) FROM (
           TABLE model_tallies UNION ALL SELECT classified_by, articles FROM article_changes) AS _
       GROUP BY 1 HAVING sum(articles) <> 0""": (
        "SELECT classified_by, count(*) FROM articles GROUP BY 1"
    ),
    **{
        f"""SELECT {by}, sum(original_articles)
            FROM (SELECT {columns} FROM {table}
                  UNION ALL SELECT {columns} FROM article_changes) AS _
            GROUP BY {by} HAVING sum(original_articles) <> 0""": f"""
            SELECT {by}, count(*) FROM articles
            WHERE is_event_article IS NOT NULL AND duplicate_of IS NULL GROUP BY {by}"""
        for table, columns, by in [
            ("day_tallies", "published_on, original_articles", "published_on"),
            (
                "month_tallies",
                "source, published_on, original_articles",
                "source, start_of('month', published_on)",
            ),
        ]
    },
}
SOME = "abs(hashtext({0}_id || '{{0}}')) % 3 = 0"
ARTICLES, EVENTS = SOME.format("article"), SOME.format("event")
CHANGES = [
    """INSERT INTO articles (article_id, source, published_on, is_event_article, text, file, record,
                             text_hash, version_rank)
       SELECT 'new' || n + {0}, (ARRAY['Coast', 'Wire'])[n], date '2021-01-01' + {0} * n * n * n,
              false, '', '', 1, '', '' FROM generate_series(1, 4) AS n
       ON CONFLICT (article_id) DO UPDATE SET language = 'fr', is_event_article = NULL""",
    f"UPDATE articles SET published_on = published_on + 9 * {{0}} WHERE {ARTICLES}",
    f"UPDATE articles SET published_on = NULL, is_partial = true WHERE {ARTICLES}",
    f"UPDATE articles SET is_event_article = true, classified_by = 'm{{0}}' WHERE {ARTICLES}",
    f"UPDATE articles SET duplicate_of = (SELECT min(article_id) FROM articles) WHERE {ARTICLES}",
    f"UPDATE articles SET source = nullif('Deccan', source) WHERE {ARTICLES}",
    f"DELETE FROM articles WHERE {ARTICLES}",
    f"UPDATE all_events SET event_date = event_date + 7 * {{0}}, killed = {{0}} WHERE {EVENTS}",
    f"UPDATE events SET country_code = 'IN', latitude = {{0}}, longitude = 70 WHERE {EVENTS}",
    f"UPDATE events SET kind = NULL, killed = NULL, issues = forms WHERE {EVENTS}",
    f"DELETE FROM all_events WHERE {EVENTS}",
]


def assert_equal_to_a_recount(database):
    for kept, afresh in RECOUNTS.items():
        assert sorted(query(database, kept), key=str) == sorted(query(database, afresh), key=str)


def overview(database, **typed):
    with snapshot(database) as cursor:
        shown = contents(cursor, scoped(cursor, parse_filters(typed)), 3)
    return {
        name: shown[name] for name in ("counts", "timeline", "by_label", "articles", "map_chart")
    }


def test_the_tallies_always_equal_a_recount(project, database, monkeypatch):
    monkeypatch.setattr(tallies, "FEWEST_EVENT_CHANGES", 1)
    monkeypatch.setitem(events.MAP, "most_places", 1)
    tables = ("articles", "events")
    query(
        database, "UPDATE events SET latitude = length(event_id), longitude = 36 WHERE forms > '{}'"
    )
    query(database, "UPDATE events SET country_code = 'KE' WHERE latitude IS NOT NULL")
    for table in tables:
        query(database, f"CREATE TABLE first_{table} AS TABLE {table}")

    @settings(max_examples=8)
    @given(
        st.lists(
            st.tuples(st.sampled_from(CHANGES), st.integers(1, 30), st.booleans()),
            min_size=4,
            max_size=8,
        ),
        st.sampled_from([{}, {"country": "KE,IN"}, {"kind": "demonstration"}]),
    )
    def check(steps, filters):
        for table in tables:
            query(database, f"DELETE FROM {table}; INSERT INTO {table} TABLE first_{table}")
        tallies.fold(database)
        for change, number, folds in steps:
            query(database, change.format(number))
            if folds:
                tallies.fold(database)
            assert_equal_to_a_recount(database)
        # That filter lets every event in, but is not tallied.
        shown, direct = (
            overview(database, **filters),
            overview(database, **filters, min_confidence=0),
        )
        mapped = [[place[4] for place in one.pop("map_chart")] for one in (shown, direct)]
        assert shown == direct and all(number > 0 for number in mapped[0])
        placed = shown["counts"]["events"] - shown["counts"]["unplaced"]
        assert sum(mapped[0]) == sum(mapped[1]) == placed

    check()
    query(database, "TRUNCATE articles, all_events CASCADE")
    assert_equal_to_a_recount(database)
    assert overview(database)["counts"]["events"] == 0


def test_whole_years_and_unchecked_events_are_tallied_as_they_are_counted(database, monkeypatch):
    monkeypatch.setattr(tallies, "FEWEST_EVENT_CHANGES", 1)
    monkeypatch.setitem(events.MAP, "most_places", 3)
    add_events(database, range(150))
    tallies.fold(database)
    add_events(database, range(150, 200))
    query(database, "DELETE FROM events WHERE event_id LIKE '%7'")
    check_events(database, "event_id LIKE '%3'")

    def towns(shown):
        places = shown.pop("map_chart")
        assert sum(place[4] for place in places) == shown["counts"]["events"]
        return {place[0]: place[4] for place in places if place[3]}

    for filters in [
        {"checked": "no"},
        {"from": "2020-01-01", "to": "2021-12-31"},
        {"from": "2020-01-02", "kind": "demonstration"},
        {"to": "2021-12-30", "country": "KE"},
        {"from": "2019-06-15", "to": "2022-01-01", "checked": "no"},
        {"from": "2020-01-02", "to": "2021-12-30"},
    ]:
        shown = overview(database, **filters)
        named = towns(shown)
        with monkeypatch.context() as patch:
            patch.setitem(events.MAP, "most_places", 100)
            direct = overview(database, **filters, min_confidence=0)
        assert named and named.items() <= towns(direct).items()
        assert shown == direct


def test_loading_editing_a_time_zone_and_forgetting_keep_them_right(database, tmp_path):
    def news(text):
        return write_lines(
            tmp_path / "news.jsonl",
            story(1, text, source="Coast", date="2021-03-01T22:30:00Z"),
            story(2, "The ferry sank.", source="Post", date="2021-03-01"),
        )

    days = "SELECT source, extract(day FROM published_on), articles FROM daily_articles ORDER BY 1"
    for text in ("It rained.", "It rained.", "It rained all night."):
        ingest(database, news(text))
        assert query(database, days) == [("Coast", 1, 1), ("Post", 1, 1)]
    set_outlet(database, "Coast", None, "Africa/Nairobi", lambda *_: None)
    assert query(database, days) == [("Coast", 2, 1), ("Post", 1, 1)]
    forget(database, Selection(["Post"]), lambda *_: None)
    assert query(database, "SELECT source FROM article_tallies") == [("Coast",)]
    assert_equal_to_a_recount(database)


def test_writers_of_one_day_wait_neither_for_each_other_nor_for_a_fold(project, database):
    query(database, "UPDATE articles SET source = 'Coast', published_on = '2021-01-04'")
    judge = "UPDATE articles SET is_event_article = NOT is_event_article WHERE article_id = %s"
    with (
        database.for_another_thread() as second,
        database.for_another_thread() as third,
        ThreadPoolExecutor(2) as pool,
    ):
        with database.transaction() as one, second.transaction() as other:
            for cursor, article_id in [(one, "k1"), (other, "k2"), (one, "k3"), (other, "w1")]:
                limit_waiting(cursor, 1)
                cursor.execute(judge, [article_id])
                query(third, "SET lock_timeout = '1s'")
                tallies.fold(third)
        list(pool.map(tallies.fold, [second, third]))
    assert_equal_to_a_recount(database)
    assert query(database, "TABLE article_changes") == []


def test_the_chart_has_the_panels_numbers(project, database):
    query(database, "UPDATE articles SET published_on = '2025-01-01' WHERE article_id = 'n1'")
    days = {"from": "2021-01-10", "to": "2024-12-30", "country": "KE"}
    bars, panel = overview(database, **days)["timeline"], project.panel(**days)
    tallies.fold(database)
    assert overview(database, **days)["timeline"] == bars
    assert (bars.unit, bars.articles) == ("month", list(panel.articles))
    assert bars.events["demonstration"][:5] == [1, None, 0, 0, None]
    assert bars.left_out == {"dated only by week": 1}
