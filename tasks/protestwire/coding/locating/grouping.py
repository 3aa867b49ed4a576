"""Which of an event's names are places of their own, and which only say where those lie."""

from collections.abc import Sequence
from dataclasses import dataclass

from protestwire.coding.locating.article_names import Choice
from protestwire.coding.locating.namesakes import holds
from protestwire.places.spelling import area_keys
from protestwire.schema.places import Place, vagueness

# How sure the coder and the look-up must be of a further place, since it adds an event.
LEAST_FOR_A_FURTHER_PLACE = 0.5


@dataclass(frozen=True)
class NameGroup:
    """The names of one place, and those of the areas and landmarks around it."""

    own: Sequence[Choice]
    around: Sequence[Choice]

    @property
    def place(self) -> Place | None:
        """None if the gazetteer lacks it."""
        return self.own[0].place


def grouped(choices: Sequence[Choice]) -> list[NameGroup]:
    """One for each place in which the event was. The best attested leads."""
    known = _known(choices)
    unlisted = _unlisted([one for one in choices if not one.place], known)
    if not unlisted:
        return known
    listed = [group for group in known if any(one.name.is_in_list for one in group.own)]
    if not any(names[0].name.is_in_list for names in unlisted):
        listed = []
    areas = [one for group in known if group not in listed for one in (*group.own, *group.around)]
    areas += [one for group in listed for one in group.around]
    return listed + [NameGroup(names, areas) for names in unlisted]


def _known(choices: Sequence[Choice]) -> list[NameGroup]:
    named: dict[Place, list[Choice]] = {}
    for choice in choices:
        if choice.place:
            named.setdefault(choice.place, []).append(choice)
    size = {each.place: each.weight for choice in choices for each in choice.name.candidates}
    distinct: list[Place] = []
    for place in sorted(named, key=lambda place: (vagueness(place), -size[place])):
        if not any(holds(place, other) for other in distinct):
            distinct.append(place)

    def lies_around(outer: Place, inner: Place) -> bool:
        return outer != inner and _is_setting(named[outer], outer, named[inner], inner)

    heads = [one for one in distinct if not any(lies_around(one, other) for other in distinct)]
    # A story's own words outrank its dateline.
    told = {one: [c.sureness for c in named[one] if not c.is_in_dateline] for one in distinct}
    heads = sorted(heads or distinct, key=lambda head: (vagueness(head), -sum(told[head])))
    further = [
        head
        for head in heads[1:]
        if max(told[head], default=0) >= LEAST_FOR_A_FURTHER_PLACE
        and (head.precision == heads[0].precision or any(c.name.is_in_list for c in named[head]))
    ]
    return [
        NameGroup(
            named[head],
            [
                choice
                for area in named
                if area != head and (holds(area, head) or lies_around(area, head))
                for choice in named[area]
            ],
        )
        for head in (*heads[:1], *further)
    ]


def _is_setting(
    names: Sequence[Choice], place: Place, others: Sequence[Choice], other: Place
) -> bool:
    """Whether a town's name only says where another lies: "Owo, Ondo", "Cumbum near Theni"."""
    if not other.name or place.country_code != other.country_code:
        return False
    if any(one.name.is_in_list for one in names) or all(one.is_in_dateline for one in others):
        return False
    areas = {key for area in (other.region, other.district) if area for key in area_keys(area)}
    return any(
        one.name.is_landmark
        or (one.name.unit == "district" and place.region == other.region)
        or (one.name.follows in ("comma", "within") and one.name.key in areas)
        or (one.name.follows == "within" and place.region == other.region)
        for one in names
    )


def _unlisted(unknown: Sequence[Choice], known: Sequence[NameGroup]) -> list[list[Choice]]:
    """An unlisted name is a quarter of the town beside it, unless the words say otherwise."""
    towns = [one.name for group in known for one in group.own if one.town]
    is_apart = all(name.is_landmark or name.unit == "district" for name in towns)
    is_among_towns = bool(towns) and all(name.is_in_list for name in towns)
    villages: dict[str, list[Choice]] = {}
    for one in sorted(unknown, key=lambda one: -one.name.span.probability):
        name = one.name
        is_plain = not name.unit and (is_apart or (is_among_towns and name.is_in_list))
        if not name.is_generic and (is_plain or (name.unit == "town" and len(known) < 2)):
            villages.setdefault(name.key, []).append(one)
    in_lists = [
        names
        for names in villages.values()
        if names[0].name.is_in_list and names[0].name.span.probability >= LEAST_FOR_A_FURTHER_PLACE
    ]
    return in_lists or (list(villages.values())[:1] if len(known) < 2 else [])
