"""Which of an article's event sentences tell of one event.

A sentence joins an account that it does not contradict. Another is kept only if it has a date or a
town of its own, or is said to be separate.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from protestwire.events.dates import When
from protestwire.events.merging import have_other_participants, vagueness
from protestwire.events.places import Place, are_apart

# An event of this week is news, and an undated account may be of it.
RECENT = timedelta(days=7)
# The night of an event, or its second day, is still that event.
SAME_EVENT = timedelta(days=1)
SURE = 0.8
# Sentences that tell the news. A date further back than this is not theirs.
LEAD = 3
LONGEST_RUNNING = timedelta(days=60)
# So that a long list of events takes linear time.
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
    participants: Sequence[str] = ()
    # It says "in a separate attack", or only "meanwhile".
    is_another: bool = False
    is_aside: bool = False


@dataclass
class Account:
    clues: list[Clue] = field(default_factory=list)
    when: When | None = None
    place: Place | None = None
    participants: set[str] = field(default_factory=set)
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
        self.participants.update(clue.participants)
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
    if clue.is_another or account.clues[-1].position == clue.position:
        return False
    if (clue.kind == "armed_militancy") != (account.kind == "armed_militancy"):
        return False
    if are_apart(clue.place, account.place):
        return False
    is_self_contained = clue.is_aside or (clue.when and clue.place)
    if is_self_contained and have_other_participants(clue.participants, account.participants):
        return False
    if clue.when and account.when:
        return _gap(clue.when, account.when) <= SAME_EVENT and (
            is_old(clue.when, published) == is_old(account.when, published)
            or clue.position - account.clues[-1].position <= 2
        )
    if clue.when:
        if is_old(clue.when, published) == account.is_past:
            return True
        # "The occupation goes on. It began on 20 July."
        is_news = account.clues[0].position < LEAD
        is_exact = clue.when.precision == "day"
        is_running = is_exact and not is_old(clue.when, published, LONGEST_RUNNING)
        return len(account.clues) <= 2 if is_running else len(account.clues) == 1 and not is_news
    return not clue.is_past or account.is_past or is_old(account.when, published)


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
    has_own_town = bool(first.place and first.place.name) and not first.is_past
    is_set_apart = (first.is_another or first.is_aside) and not first.is_past
    return is_listed_with_main or has_own_town or is_set_apart or account.when is not None


def is_old(when: When | None, published: date | None, age: timedelta = RECENT) -> bool:
    return bool(when and published and published - when.day > age)


def _gap(one: When, other: When) -> timedelta:
    return max(one.day - other.last_day, other.day - one.last_day)


def _length(when: When) -> timedelta:
    return when.last_day - when.day
