from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from protestwire.models.network.sequences import PADDING, passages, stack
from protestwire.models.spec import SEQUENCINGS
from protestwire.schema.labels import group_by_article


def test_windows_are_those_of_the_thesis_table_3_1():
    found = [passage.members for passage in passages([[1, 2, 3, 4]], "window3")]
    assert found == [(PADDING, 1, 2), (1, 2, 3), (2, 3, 4), (3, 4, PADDING)]


@given(
    st.lists(st.integers(0, 3), min_size=1, max_size=40),
    st.sampled_from(["sentence", *SEQUENCINGS]),
    st.sampled_from([None, 4]),
)
def test_every_sentence_is_judged_and_only_beside_its_own_article(owners, sequencing, longest):
    found = passages(group_by_article(owners), sequencing, longest)
    for passage in found:
        assert len({owners[member] for member in passage.members if member != PADDING}) == 1

    batch = stack(found)
    votes = Counter(batch["sentences"][batch["order"]][batch["is_judged"]].tolist())
    assert sorted(votes) == list(range(len(owners)))
    assert sequencing.startswith("voting") or set(votes.values()) == {1}
