import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protestwire.events.actors import GENERIC_GROUPS, actors_in
from protestwire.events.entities import Entity


def actors(marked):
    """Entities are written as [Acme|ORG]."""
    entities = []
    while match := re.search(r"\[(.+?)\|(\w+)\]", marked):
        entities.append(Entity(match.start(), match.start() + len(match[1]), match[2]))
        marked = marked.replace(match[0], match[1], 1)
    return actors_in(marked, entities)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The Harbour Workers Union called a strike.", ["Harbour Workers Union"]),
        ("The National Union of Clerks (NUC) went on strike.", ["National Union of Clerks"]),
        ("Members of the Green Valley Party marched.", ["Green Valley Party"]),
        ("The march was organised by [Clean Air Now|ORG].", ["Clean Air Now"]),
        ("[Boko Haram|PERSON] attacked a village.", ["Boko Haram"]),
        ("The raid was carried out by al-Shabaab.", ["al-Shabaab"]),
        ("[Red Dawn|PERSON] claimed responsibility.", ["Red Dawn"]),
        ("[Red Dawn|PERSON] militants ambushed a convoy.", ["Red Dawn"]),
        ("Hamas and Fatah clashed.", ["Hamas", "Fatah"]),
        ("The Rail and Ferry Union walked out.", ["Rail and Ferry Union"]),
        ("On Monday BJP workers blocked the road.", ["BJP"]),
        ("[Acme|ORG] workers went on strike.", []),
        ("Nurses protested against the Green Valley Party.", []),
        ("Gunmen attacked the Green Valley Party office.", []),
        ("Green Valley Party members were killed in the blast.", []),
        ("The Green Valley Party condemned the attack.", []),
        ("[Metropolitan Police|ORG] blocked the march, [Reuters|ORG] said.", []),
        ("Crowds protested against the Soviet Union.", []),
        ("[Kurdish|NORP] militants attacked a post.", []),
        ("[Ann Lee|PERSON] organised the march.", []),
        ("A suicide bomber attacked a market.", []),
    ],
)
def test_organisations(sentence, expected):
    assert list(actors(sentence).organisations) == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Nurses and doctors walked out, and nurses marched.", ["nurses", "doctors"]),
        ("Hundreds of angry farmers blocked the road.", ["farmers"]),
        ("Police fired tear gas at protestors.", ["protesters"]),
        ("A gunman killed three students.", ["gunmen"]),
        ("Three teachers were abducted by gunmen.", ["gunmen"]),
        ("The teachers' strike closed schools for pupils.", ["teachers"]),
        ("A student protest turned violent.", ["students"]),
        ("The minister met striking miners.", ["miners"]),
        ("A walkout by pilots grounded flights.", ["pilots"]),
        ("Lawyers marched in support of refugees.", ["lawyers"]),
        ("Residents said the march was loud.", []),
        ("An attack on journalists sparked protests.", []),
        ("They marched for women's rights.", []),
    ],
)
def test_groups(sentence, expected):
    assert list(actors(sentence).groups) == expected


def test_generic_groups_do_not_tell_events_apart():
    groups = actors("Workers, activists and nurses marched.").groups
    assert [group for group in groups if group not in GENERIC_GROUPS] == ["nurses"]


PIECES = "The|Union|of|and|Hamas|-led|İ|’s|nurses|marched|killed|by|(ABC)|claimed responsibility|,"


@given(st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=3)).map(" ".join))
def test_organisations_are_quoted_and_groups_are_lower_case(sentence):
    found = actors_in(sentence, [])
    assert all(name and name in sentence for name in found.organisations)
    assert all(group.islower() for group in found.groups)
