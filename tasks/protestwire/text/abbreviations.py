"""English words that tell an abbreviation's full stop from a sentence's."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_BEFORE_NAME = _words(
    "Mr Mrs Ms Mx Messrs Dr Drs Prof Rev Fr Msgr Hon Rt Pres Gov Sen Sens Rep Reps Amb Atty Sec "
    "Gen Lt Lieut Col Maj Capt Sgt Cpl Pvt Pte Pfc Spc Adm Brig Cmdr Cdr Det Insp Supt Const Asst "
    "Cllr Coun Adv Engr Smt Shri Sh Md Mohd Mt Ft"
)
_BEFORE_ANYTHING = _words("approx incl excl esp e.g i.e cf viz v vs")
_BEFORE_NUMBER = _words(
    "no nos vol p pp art sec fig ch para rs ksh est c ca tel ext "
    "jan feb mar apr jun jul aug sep sept oct nov dec"
)
_MAY_END_SENTENCE = _words(
    "jr sr st inc corp co ltd plc bros dept govt univ assn ave blvd rd etc al esq ph.d "
    "calif fla colo conn mich minn okla tenn ariz ala ark wis neb nev kan ind ga ky va vt ont "
    "jan feb apr aug sept oct nov dec ft lb lbs oz sq"
)
_SENTENCE_OPENERS = _words(
    "The A An This That These Those There It Its He She They We I You His Her Their Our In On At "
    "As After Before But And However Meanwhile According When While Although Since If For With "
    "Some Many Most No One Police Mr Mrs Ms Last Earlier Later About What"
)


def needs_more(word: str, following: str) -> bool:
    """Whether `word` is an abbreviation that belongs with what follows it."""
    if word.lower() in _BEFORE_NUMBER and following[0].isdigit():
        return True
    if word in _BEFORE_NAME:
        return not opens_sentence(following) or following.startswith("M")
    return word.lower() in _BEFORE_ANYTHING and word != "V"


def may_end_sentence(word: str) -> bool:
    return word.lower() in _MAY_END_SENTENCE


def opens_sentence(word: str) -> bool:
    """Whether `word` has its capital only because it comes first."""
    return word in _SENTENCE_OPENERS or word in ("Mr.", "Mrs.", "Ms.")
