from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.reports.timeline import timeline

DAYS = st.dates(date(1990, 1, 1), date(2030, 1, 1)) | st.dates(date(2024, 1, 1), date(2024, 4, 1))
PRECISIONS = st.sampled_from(["day", "week", "month", "year", "publication"])
EVENTS = st.tuples(DAYS | st.none(), PRECISIONS, st.sampled_from(["a", None]), st.integers(1, 5))


@settings(max_examples=150)
@given(
    st.lists(EVENTS),
    st.dictionaries(DAYS | st.none(), st.integers(1, 9), max_size=4),
    st.dates() | st.none(),
    st.dates() | st.none(),
)
def test_every_event_is_in_one_bar_or_is_said_to_be_left_out(events, articles, first, last):
    bars = timeline(events, articles, first, last)
    shown = sum(map(sum, bars.events.values()))
    assert shown + bars.left_out.total() == sum(number for *_, number in events)
    within = (n for day, n in articles.items() if day and (first or day) <= day <= (last or day))
    assert sum(bars.articles) == sum(within) and len(bars.periods) < 400


def test_empty_days_are_zeros_and_a_month_is_not_put_on_its_first_day():
    events = [(date(2024, 3, 4), "day", "a", 2), (date(2024, 3, 1), "month", "a", 1)]
    bars = timeline(events, {date(2024, 3, 5): 7, date(2024, 3, 7): 1}, None, None)
    assert (bars.unit, bars.events, bars.articles) == ("day", {"a": [2, 0, 0, 0]}, [0, 7, 0, 1])
    assert bars.left_out == {"dated only by month": 1}
