"""Which of an article's event sentences tell of one event.

A sentence joins an account that it does not contradict. Only a date, a place or a kind of its own
starts another.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from protestwire.events.dates import When
from protestwire.events.merging import vagueness
from protestwire.events.places import Place

# An event of this week is news, and an undated account may be of it.
RECENT = timedelta(days=7)
# The night of an event, or its second day, is still that event.
SAME_EVENT = timedelta(days=1)
SURE = 0.9
# Each sentence is compared with this many accounts, so that a long list of events takes linear time.
ACCOUNTS_COMPARED = 30


@dataclass(frozen=True)
class Clue:
    position: int
    kind: str | None
    probability: float
    when: When | None
    place: Place | None
    is_past: bool = False
    is_planned: bool = False
    is_one_of_several: bool = False


@dataclass
class Account:
    clues: list[Clue] = field(default_factory=list)
    when: When | None = None
    place: Place | None = None
    is_main: bool = False
    votes: Counter[str | None] = field(default_factory=Counter)

    @property
    def kind(self) -> str | None:
        return self.votes.most_common(1)[0][0]

    @property
    def is_past(self) -> bool:
        return self.clues[0].is_past

    def add(self, clue: Clue) -> None:
        self.clues.append(clue)
        # The first sentences name the event. Later ones say "the violence".
        self.votes[clue.kind] += round(1000 * clue.probability / len(self.clues) ** 0.5)
        if clue.when and (not self.when or _length(clue.when) < _length(self.when)):
            self.when = clue.when
        self.place = min(self.place, clue.place, key=vagueness)


def accounts_of(clues: Sequence[Clue], published: date | None) -> list[Account]:
    accounts: list[Account] = []
    latest = None
    for clue in clues:
        compared = accounts[:1] + accounts[1:][-ACCOUNTS_COMPARED:]
        fitting = [account for account in compared if _fits(clue, account, published)]
        if fitting:
            latest = max(fitting, key=lambda account: _fit(clue, account, latest))
        else:
            accounts.append(latest := Account())
        latest.add(clue)
    if not accounts:
        return []
    main = max(accounts, key=_weight)
    main.is_main = True
    return [account for account in accounts if account.is_main or _stands_alone(account, main)]


def _fits(clue: Clue, account: Account, published: date | None) -> bool:
    if account.clues[-1].position == clue.position:
        return False
    if (clue.kind == "armed_militancy") != (account.kind == "armed_militancy"):
        return False
    if clue.place and account.place and not clue.place.agrees_with(account.place):
        return False
    if clue.when and account.when:
        return _gap(clue.when, account.when) <= SAME_EVENT and (
            _is_old(clue.when, published) == _is_old(account.when, published)
            or clue.position - account.clues[-1].position <= 2
        )
    if clue.when:
        return _is_old(clue.when, published) == account.is_past or len(account.clues) == 1
    return not clue.is_past or account.is_past or _is_old(account.when, published)


def _fit(clue: Clue, account: Account, latest: Account | None) -> tuple[object, ...]:
    shared = bool(clue.when and account.when) + bool(clue.place and account.place)
    goes_on = account is latest and clue.position - account.clues[-1].position == 1
    return shared, clue.kind == account.kind, goes_on, _weight(account)


def _weight(account: Account) -> float:
    """News puts its subject first."""
    return sum(clue.probability / (1 + clue.position) ** 0.5 for clue in account.clues)


def _stands_alone(account: Account, main: Account) -> bool:
    first = account.clues[0]
    if first.is_planned or max(clue.probability for clue in account.clues) < SURE:
        return False
    is_listed_with_main = first.is_one_of_several and first.position == main.clues[0].position
    return is_listed_with_main or account.when is not None


def _is_old(when: When | None, published: date | None) -> bool:
    return bool(when and published and published - when.day > RECENT)


def _gap(one: When, other: When) -> timedelta:
    return max(one.day - other.last_day, other.day - one.last_day)


def _length(when: When) -> timedelta:
    return when.last_day - when.day
