"""The whole pipeline on files of coded texts, against the events that were coded in them."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.events.main_events import count_main_events
from protestwire.events.pairing import FoundMention
from protestwire.events.scoring import EventScores, f1_of, score_merged
from protestwire.models import saved
from protestwire.models.evaluation import bootstrap
from protestwire.readers.base import ReadOptions
from protestwire.readers.labelled.coded import read_coded
from protestwire.schema.coded import CodedText
from protestwire.schema.outlets import Outlet
from protestwire.schema.progress import OnProgress
from protestwire.settings import Settings
from protestwire.store.database import scratch_database
from protestwire.store.events import found_events
from protestwire.store.ingest import outlets
from protestwire.store.views import status
from protestwire.workflows.coder.own_texts import is_among
from protestwire.workflows.pipeline import run_pipeline


@dataclass(frozen=True)
class EventEvaluation:
    by_file: dict[Path, EventScores]
    # Empty unless the files say which events are `main`.
    main_events: dict[str, tuple[int, int]]
    # The texts that the coder was trained or validated on.
    seen: int

    @property
    def scores(self) -> EventScores:
        first, *others = self.by_file.values()
        return sum(others, first)


def evaluate_events(
    files: Sequence[Path],
    model: Path,
    coder: Path,
    settings: Settings,
    report: OnProgress,
    *,
    keeps_seen: bool = False,
) -> EventEvaluation:
    """Each file has a database of its own, so that its score does not depend on the others."""
    coded = {file: read_coded([file]) for file in files}
    if not any(text.events for texts in coded.values() for text in texts):
        raise ProtestwireError(f"No events are listed in {', '.join(map(str, coded))}.")
    keys = saved.seen_sentences(coder)
    unseen = {
        file: [one for one in texts if not is_among(one, keys)] for file, texts in coded.items()
    }
    seen = sum(map(len, coded.values())) - sum(map(len, unseen.values()))
    if not keeps_seen:
        coded = {file: texts for file, texts in unseen.items() if texts}
        if not any(text.events for texts in coded.values() for text in texts):
            raise ProtestwireError(
                "The coder has learnt every text that lists an event, so its score would flatter "
                "it. Give other texts, or add --keep-seen."
            )
    by_file, main_events = {}, dict[str, tuple[int, int]]()
    for file, texts in coded.items():
        found = _found_in(file, texts, model, coder, settings, report)
        by_file[file] = score_merged(texts, found)
        if any(event.is_main is not None for text in texts for event in text.events):
            for name, (part, whole) in count_main_events(texts, found).items():
                earlier_part, earlier_whole = main_events.get(name, (0, 0))
                main_events[name] = earlier_part + part, earlier_whole + whole
    return EventEvaluation(by_file, main_events, seen)


def f1_interval(scores: EventScores, figure: str) -> tuple[float, float] | None:
    """None with too few articles."""
    by_text = scores.by_text(figure)
    if by_text.any(axis=1).sum() < bootstrap.FEWEST_ARTICLES:
        return None
    low, high = bootstrap.interval(f1_of(bootstrap.resample(by_text)))
    return float(low), float(high)


def _found_in(
    file: Path,
    texts: Sequence[CodedText],
    model: Path,
    coder: Path,
    settings: Settings,
    report: OnProgress,
) -> list[FoundMention]:
    with scratch_database(replace(settings, coder_override=str(coder))) as database:
        news = database.settings.home / "news.jsonl"
        news.write_text("".join(f"{_as_news(*pair)}\n" for pair in enumerate(texts)))
        with database.transaction() as cursor:
            for outlet in _outlets(texts):
                outlets.save(cursor, outlet)
        _, summary = run_pipeline(database, [news], ReadOptions(), str(model), report)
        summary.require_success()
        with database.transaction() as cursor:
            for _, _, record, reason in status.rejects_by_file(cursor, 1):
                raise ProtestwireError(f"{file}, text {texts[record - 1].name}: {reason}.")
            return found_events.by_record(cursor)


def _outlets(texts: Sequence[CodedText]) -> list[Outlet]:
    """The sources to which the file gives one home, as if a user had set it."""
    homes = {(text.source, text.outlet_country) for text in texts}
    given = Counter(source for source, _ in homes)
    return [
        Outlet(source, country, is_country_set=True)
        for source, country in homes
        if source and country and given[source] == 1
    ]


def _as_news(number: int, text: CodedText) -> str:
    article = {
        # Numbered, since two texts of one name would be one article.
        "id": f"{text.name} {number}",
        "source": text.source,
        "url": text.url,
        "date": text.published_on and text.published_on.isoformat(),
        "title": text.title,
        "language": text.language,
        "text": text.body or "\n\n".join(text.sentences),
    }
    return json.dumps(article)
