"""English words that reprint detection gives a meaning to."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


WEEKDAYS = _words("monday tuesday wednesday thursday friday saturday sunday")

_SMALL_NUMBERS = """two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty"""
DIGITS = {word: str(number) for number, word in enumerate(_SMALL_NUMBERS.split(), start=2)}

QUANTITIES = _words(
    """thirty forty fifty sixty seventy eighty ninety dozen dozens scores hundred hundreds thousand
    thousands million millions billion billions"""
)

# Common where a publisher speaks of itself or to its readers, and rare in a report.
HOUSE_WORDS = _words(
    """you your our please reader readers subscribe subscriber subscribers subscription newsletter
    newsletters journalism journalists newsroom editor editors editorial publisher publication
    published newspaper article articles story stories content copyright reserved permission
    reproduced advertisement advertising advertisers cookies privacy website site online app email
    inbox click www com login register donate donation corrections comments coverage columnists
    edition print digital archive podcast facebook twitter instagram views opinions disclaimer
    liability accuracy trademark gazette herald tribune courier chronicle daily news"""
)

# The other way about.
REPORT_WORDS = WEEKDAYS | _words(
    """said says told according was were had did would he she his her him after against yesterday
    last police officials government minister president spokesman spokeswoman announced"""
)

# These say nothing of what a text is about.
COMMON_WORDS = _words(
    """about after also because been before being between both could does during each even every
    first from have here however into just last like made make many more most much must only other
    over people said same says should since some still such than that their them then there these
    they this those through time under until very well were what when where which while will with
    without would year years"""
)
