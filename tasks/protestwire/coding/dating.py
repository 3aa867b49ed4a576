"""An event's status and days, from the spans that the coder tagged and the day of publication."""

import datetime
from dataclasses import dataclass, replace
from datetime import date, timedelta

from protestwire import lang
from protestwire.coding.article import EventArticle
from protestwire.coding.datelines import dateline_of
from protestwire.coding.phrases.date_parts import DateParts, date_parts_in
from protestwire.coding.phrases.periods import first_period, period_of
from protestwire.schema.categories import STATUSES
from protestwire.schema.coded import PredictedEvent
from protestwire.schema.dates import EventDate, When

NEW_FOR = timedelta(days=7)
# A dateline that is older is not this story's.
OLDEST_DATELINE = timedelta(days=14)
# How often a span that the coder is sure of dates the event, if it names a day and if it only
# counts from something else ("a day after").
TRUST_IN_A_DATE = 0.97
TRUST_IN_A_COUNT = 0.6
# What is planned for a day that has gone by was called off.
CALLED_OFF = 0.2
# A status that wins against days that fit it worse shows that they are another event's.
LEAST_FIT = 0.2


@dataclass(frozen=True)
class Timing:
    status: str
    date: EventDate | None
    # None for an event of one day.
    last_date: datetime.date | None
    is_ongoing: bool


@dataclass(frozen=True)
class _Told:
    parts: DateParts
    trust: float


@dataclass(frozen=True)
class _Days:
    first: When
    trust: float
    last: date | None = None


def timing_of(article: EventArticle, event: PredictedEvent) -> Timing:
    """Each status reads the spans in its own direction, and loses by how ill they then fit it."""
    told, today = _told(article, event), day_of_writing(article)
    runs_on = event.labels.get("flags", {}).get("is_ongoing", 0.0)
    days = {status: _days(told, today, status, runs_on >= 0.5) for status in STATUSES}
    fits = {status: _fit(status, days[status], article, today, runs_on) for status in STATUSES}
    doubts = {status: 1 - found.trust if found else 1 for status, found in days.items()}
    status = max(STATUSES, key=lambda s: event.labels["status"].get(s, 0) * max(fits[s], doubts[s]))
    found = days[status] if fits[status] >= LEAST_FIT else None
    if status != "new" or not (today and article.published_on):
        when = EventDate(found.first) if found else None
        last = found.last if found and status == "past" else None
        return Timing(status, when, last, status == "new" and runs_on >= 0.5)
    return _new(found, runs_on >= 0.5, today, article.published_on)


def day_of_writing(article: EventArticle) -> date | None:
    """The dateline's day, if that is shortly before publication. "Today" counts from it."""
    published_on = article.published_on
    if not published_on or not (dateline := dateline_of(article)) or not dateline.date_words:
        return published_on
    parts = date_parts_in(dateline.date_words, lang.get(article.language))[0]
    filed = period_of(parts, published_on, is_ahead=False) if parts.day else None
    is_recent = filed and timedelta() <= published_on - filed.day <= OLDEST_DATELINE
    return filed.day if filed and is_recent else published_on


def _new(found: _Days | None, is_ongoing: bool, today: date, published_on: date) -> Timing:
    # "This month" says less than that it is new.
    is_vague = found and found.first.precision != "day" and found.first.last_day >= today
    if not found or (is_vague and (not is_ongoing or found.first.precision == "year")):
        assumed = EventDate(When(published_on, "day"), is_assumed=True)
        return Timing("new", assumed, published_on if is_ongoing else None, is_ongoing)
    last = found.last
    if published_on - (last or found.first.last_day) > NEW_FOR:
        # Only an action that runs on is both so old and new.
        is_ongoing, last = True, None
    if is_ongoing:
        last = last or today
    last = min(last, today) if last else None
    has_run = last is not None and last > found.first.day
    return Timing("new", EventDate(found.first), last if has_run else None, is_ongoing)


def _told(article: EventArticle, event: PredictedEvent) -> list[_Told]:
    language = lang.get(article.language)
    told = [
        _Told(parts, span.probability * _trust(parts))
        for span in sorted(event.spans_of("when"))
        for parts in date_parts_in(article.text_of(span), language)
    ]
    years = [one for one in told if one.parts.year or one.parts.step_unit == "year"]
    if not years:
        return told
    year = max(years, key=lambda one: one.trust).parts
    return [
        replace(one, parts=one.parts.completed_by(year))
        if one.parts.month and year.month in (None, one.parts.month)
        else one
        for one in told
    ]


def _trust(parts: DateParts) -> float:
    is_plain = parts.names_a_time or (parts.length and parts.length.sense == "ago")
    return TRUST_IN_A_DATE if is_plain else TRUST_IN_A_COUNT


def _days(told: list[_Told], today: date | None, status: str, is_ongoing: bool) -> _Days | None:
    is_ahead = status == "planned"
    dated = [(one, when) for one in told if (when := period_of(one.parts, today, is_ahead))]
    starts = [(one, when) for one, when in dated if one.parts.is_start]
    if today and status == "new" and not (is_ongoing or any(one.parts.is_end for one in told)):
        # An old date beside a recent one is the background's.
        dated = [(one, when) for one, when in dated if today - when.last_day <= NEW_FOR] or dated
    firsts = starts or [(one, when) for one, when in dated if not one.parts.is_end] or dated
    if not firsts:
        return _counted_back(told, today) if today and status == "new" else None
    found = _likeliest(firsts)
    earliest = min((when for _, when in firsts), key=lambda when: when.last_day)
    if is_ongoing and not earliest.overlaps(found.first):
        found = replace(found, first=earliest)
    if ends := [when.day for one, when in dated if one.parts.is_end]:
        return replace(found, last=max(ends) if max(ends) > found.first.last_day else None)
    days = [when.day for _, when in dated if when.precision == "day"]
    nths = [one for one in told if one.parts.length and one.parts.length.sense == "nth"]
    if days and not starts and not is_ahead and (counted := _counted_back(nths, max(days))):
        first = min(found.first, counted.first, key=lambda when: when.last_day)
        return replace(found, first=first, last=counted.last)
    # A two-day strike on Monday.
    lengths = [one.parts.length for one in told if one.parts.length]
    counts = [one.count for one in lengths if (one.unit, one.sense) == ("day", "lasted")]
    if counts and today and found.first.precision == "day" and not is_ongoing:
        days_on = min(max(counts) - 1, (today - found.first.day).days)
        return replace(found, last=found.first.day + timedelta(days_on) if days_on > 0 else None)
    return found


def _likeliest(dated: list[tuple[_Told, When]]) -> _Days:
    """Spans that agree bear one another out, and the most exact of them speaks."""

    def support(when: When) -> float:
        return sum(one.trust for one, other in dated if other.overlaps(when))

    _, best = max(dated, key=lambda pair: support(pair[1]))
    agreeing = [(one, when) for one, when in dated if when.overlaps(best)]
    _, when = min(agreeing, key=lambda pair: (pair[1].last_day - pair[1].day, -pair[0].trust))
    return _Days(when, max(one.trust for one, _ in agreeing))


def _counted_back(told: list[_Told], last: date) -> _Days | None:
    """From "its third day" or "for two weeks"."""
    lengths = [
        (one.trust, length)
        for one in told
        if (length := one.parts.length) and length.sense in ("nth", "lasted", "within")
    ]
    if not lengths:
        return None
    trust, length = max(lengths, key=lambda pair: (pair[1].sense == "nth", pair[0]))
    first = first_period(length, last)
    return _Days(first, trust, last if last > first.day else None) if first else None


def _fit(
    status: str, days: _Days | None, article: EventArticle, today: date | None, runs_on: float
) -> float:
    """From 0 to 1: how well the status agrees with the days, if those are right."""
    if not days or not today or not article.published_on:
        return 1
    last = days.last or days.first.last_day
    if status == "planned":
        return 1 if last >= today else CALLED_OFF
    if status == "past":
        known_on = days.last or days.first.day
        return float(article.published_on - known_on > NEW_FOR)
    if days.first.day > article.published_on:
        return 0
    return 1 if article.published_on - last <= NEW_FOR else runs_on
