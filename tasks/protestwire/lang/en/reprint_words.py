"""English words that reprint detection gives a meaning to. Stored keys depend on them."""

from protestwire.lang.en.calendar import CALENDAR
from protestwire.lang.words import ReprintWords, lower_case, word_set

REPRINT_WORDS = ReprintWords(
    # Ds, Dt and Ss are none, but the stored keys were made with them.
    titles=word_set("Dr Ds Dt Mr Mrs Ms Mt Sr Ss St"),
    notice=r"""
        \ (?: all\ rights\ reserved | copyright\ (?:c\ )?\d | subscribe\ (?:to\ our|now|today|for)
        | sign\ up\ (?:for|to)\ our | click\ here | (?:follow|contact|email|like)\ us\ (?:on|at)
        | (?:our|your)\ (?:\w+\ ){0,2}
          (?: newsletters?|journalism|newsroom|subscription|inbox|browser|app|website|site)
        | privacy\ policy\ and | and\ privacy\ policy | uses?\ cookies | already\ a\ subscriber
        | to\ (?:continue|keep)\ reading | (?:not|cannot)\ be\ (?:re)?(?:published|produced)
        | this\ (?:article|story|content|material)\ (?:is|was|may|has|first|originally)
        | (?:reporting|editing)\ by | contributed\ (?:to\ this|reporting) )""",
    quantities=word_set("""
        thirty forty fifty sixty seventy eighty ninety dozen dozens scores hundred hundreds thousand
        thousands million millions billion billions
    """),
    house=word_set("""
        you your our please reader readers subscribe subscriber subscribers subscription newsletter
        newsletters journalism journalists newsroom editor editors editorial publisher publication
        published newspaper article articles story stories content copyright reserved permission
        reproduced advertisement advertising advertisers cookies privacy website site online app
        email inbox click www com login register donate donation corrections comments coverage
        columnists edition print digital archive podcast facebook twitter instagram views opinions
        disclaimer liability accuracy trademark gazette herald tribune courier chronicle daily news
    """),
    report=lower_case(CALENDAR.weekdays)
    | word_set("""
        said says told according was were had did would he she his her him after against yesterday
        last police officials government minister president spokesman spokeswoman announced
    """),
    common=word_set("""
        about after also because been before being between both could does during each even every
        first from have here however into just last like made make many more most much must only
        other over people said same says should since some still such than that their them then
        there these they this those through time under until very well were what when where which
        while will with without would year years
    """),
)
