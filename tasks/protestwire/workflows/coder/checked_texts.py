"""Articles whose events people have checked, as coded texts.

Only what a person saw and could have changed counts. The rest of the article is `unchecked`, and
the other fields are unknown, so that a coder never learns its own guesses.
"""

import zlib
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace

from protestwire.coding.article import EventArticle
from protestwire.coding.checked_spans import FIELD_OF_ROLE, checked_spans
from protestwire.coding.pinned import PinnedReport
from protestwire.events.checks import Check
from protestwire.schema.categories import CASUALTIES, FLAGS, ROLES
from protestwire.schema.coded import CodedEvent, CodedPlace, CodedText, Span
from protestwire.schema.events import Report
from protestwire.schema.field_types import is_blank
from protestwire.schema.labels import sentence_key
from protestwire.schema.places import Place
from protestwire.store.database import Cursor
from protestwire.store.events import event_checks, event_reports
from protestwire.store.labels import coded_texts

TEST_ONE_IN = 5
# One article may lack what the others tell of these.
_POOLED_FIELDS = ("forms", "issues", *FLAGS, *CASUALTIES)


def checked_texts(cursor: Cursor) -> list[CodedText]:
    article_ids = coded_texts.checked_articles(cursor)
    pins = {
        article_id: [one.pin for one in signed if not one.is_inherited]
        for article_id, signed in event_checks.pins_in(cursor, article_ids).items()
    }
    seen = Counter(str(pin.report.pinned_to) for some in pins.values() for pin in some)
    checks = event_checks.standing(cursor, seen)
    # An event that was checked in one article has values from its others too.
    seen |= Counter(event_reports.counts_in(cursor, checks))
    # A check may be undone between two of these queries.
    texts = (
        _text(article, standing, checks, seen)
        for article in event_reports.articles_to_code(cursor, article_ids)
        if (
            standing := [
                p for p in pins.get(article.article_id, ()) if p.report.pinned_to in checks
            ]
        )
    )
    return [text for text in texts if len(text.unchecked) < len(text.sentences)]


def _text(
    article: EventArticle,
    pins: Sequence[PinnedReport],
    checks: Mapping[str, Check],
    seen: Mapping[str, int],
) -> CodedText:
    reports = [report for pin in pins if (report := _in_place(pin, article.sentences))]
    holders = Counter(at for report in reports for at in report.positions)
    of_one_event = {key for pin in pins for key in pin.dismissed}
    # A sentence that also tells of an unchecked event would teach that that one is none.
    checked = {
        at
        for at, count in holders.items()
        if count > 1 or sentence_key(article.sentences[at]) in of_one_event
    }
    events: list[CodedEvent] = []
    for report in reports:
        check = checks[str(report.pinned_to)]
        if not check.teaches or not (check.is_rejected or check.facts.kind):
            checked -= set(report.positions)
    for report in reports:
        check, own = checks[str(report.pinned_to)], _within(report, checked)
        if own.positions and not check.is_rejected:
            _add(events, _event(article, own, check, seen[check.event_id]))
    # By event, so that the reports of one stay on one side.
    first_event = min(str(pin.report.pinned_to) for pin in pins)
    return CodedText(
        name=article.article_id,
        sentences=tuple(article.sentences),
        events=tuple(events),
        split="train" if zlib.crc32(first_event.encode()) % TEST_ONE_IN else "test",
        title=article.title,
        source=article.source,
        published_on=article.published_on,
        language=article.language,
        unchecked=frozenset(range(len(article.sentences))) - checked,
        url=article.url,
        outlet_country=article.outlet.country_code if article.outlet else None,
    )


def _in_place(pin: PinnedReport, sentences: Sequence[str]) -> Report | None:
    """Where the article now has its sentences. None if one was edited: the check may not hold."""
    if not set(pin.sentences).issubset(sentences):
        return None
    moved = {
        at: at if at < len(sentences) and sentences[at] == text else sentences.index(text)
        for at, text in zip(pin.report.positions, pin.sentences, strict=True)
    }
    spans = (
        replace(s, sentence=moved[s.sentence]) for s in pin.report.spans if s.sentence in moved
    )
    return replace(pin.report, positions=tuple(sorted(set(moved.values()))), spans=tuple(spans))


def _within(report: Report, positions: Set[int]) -> Report:
    return replace(
        report,
        positions=tuple(at for at in report.positions if at in positions),
        spans=tuple(span for span in report.spans if span.sentence in positions),
    )


def _event(article: EventArticle, report: Report, check: Check, reports: int) -> CodedEvent:
    """`reports` is how many gave this event its values."""
    facts = check.facts

    def holds_here(name: str) -> bool:
        value = getattr(facts, name)
        if is_blank(value):
            return name in check.corrected
        # A typed toll may be a later article's.
        is_typed = name in check.corrected and name not in CASUALTIES
        return reports == 1 or is_typed or value == getattr(report.facts, name)

    known = {name: getattr(facts, name) for name in filter(holds_here, _POOLED_FIELDS)}
    spans: dict[str, list[Span]] = {}
    for role, name in FIELD_OF_ROLE.items():
        if found := checked_spans(article, report, facts, role):
            spans[role] = found
        elif name in check.corrected and not getattr(facts, name):
            # The person struck it out.
            spans[role] = []
    return CodedEvent(
        kind=str(facts.kind),
        status=facts.status,
        sentences=report.positions,
        forms=known.get("forms") or None,
        issues=known.get("issues"),
        flags={name: known[name] for name in FLAGS if known.get(name) is not None},
        counts={name: known[name] for name in CASUALTIES if name in known},
        days=(facts.when.day, facts.when.last_day) if facts.when else None,
        is_dated_by_text=not facts.is_date_assumed,
        places=(_place(facts.place),) if facts.place else (),
        spans=tuple(sorted(span for some in spans.values() for span in some)),
        unknown_roles=tuple(role for role in ROLES if role not in spans),
    )


def _add(events: list[CodedEvent], event: CodedEvent) -> None:
    """To the coder, one action in several towns is one event."""
    for number, other in enumerate(events):
        is_alike = all(
            getattr(event, name) == getattr(other, name)
            for name in ("sentences", "kind", "status", "days")
        )
        if is_alike and event.places != other.places:
            unknown = {*event.unknown_roles, *other.unknown_roles}
            events[number] = replace(
                other,
                places=tuple(dict.fromkeys(other.places + event.places)),
                spans=tuple(sorted({*(other.spans or ()), *(event.spans or ())})),
                unknown_roles=tuple(role for role in ROLES if role in unknown),
            )
            return
    events.append(event)


def _place(place: Place) -> CodedPlace:
    return CodedPlace(
        place.country_code,
        place.name,
        place.precision,
        place.region,
        place.latitude,
        place.longitude,
    )
