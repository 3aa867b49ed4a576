from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.reports.timeline import axis, timeline
from protestwire.schema.dates import period

DAYS = st.dates(date(1990, 1, 1), date(2030, 1, 1)) | st.dates(date(2024, 1, 1), date(2024, 4, 1))
EVENTS = st.tuples(DAYS | st.just("with no date"), st.sampled_from(["a", None]), st.integers(1, 5))


@settings(max_examples=100)
@given(st.lists(EVENTS), st.lists(DAYS, max_size=4), st.dates() | st.none(), st.dates() | st.none())
def test_every_event_is_in_one_bar_or_is_said_to_be_left_out(events, days, first, last):
    unit, periods = axis((min(days, default=None), max(days, default=None)), (first, last))
    within = {period(day, unit).day for day in days if (first or day) <= day <= (last or day)}
    assert within <= set(periods) and len(periods) < 400
    counted = [
        (day if isinstance(day, str) else period(day, unit).day, *rest) for day, *rest in events
    ]
    bars = timeline(unit, periods, counted, dict.fromkeys(within, 1))
    shown = sum(number or 0 for numbers in bars.events.values() for number in numbers)
    assert shown + bars.left_out.total() == sum(number for *_, number in events)


def test_a_day_is_zero_only_if_it_has_news():
    events = [(date(2024, 3, 4), "a", 2), ("dated only by month", "a", 1)]
    articles = {date(2024, 3, 5): 7, date(2024, 3, 7): 1}
    bars = timeline(*axis((min(articles), max(articles)), (None, None)), events, articles)
    assert (bars.unit, bars.events, bars.articles) == ("day", {"a": [2, 0, None, 0]}, [0, 7, 0, 1])
    assert bars.left_out == {"dated only by month": 1}
