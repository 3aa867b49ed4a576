"""English words and endings that do not tell one event from another."""

from protestwire.lang.en.calendar import CALENDAR
from protestwire.lang.words import lower_case, word_set

STOP_WORDS = lower_case([*CALENDAR.months, *CALENDAR.weekdays]) | word_set("""
    the and for with from that this these those their them they its his her him she who whom which
    what when where while was were are has have had been being will would could may might not but
    after before during over under against about into onto out off near outside inside through
    across around between among along amid than then there here also more most some many several
    other another least nearly almost all both any one two three four five six seven eight nine ten
    dozen dozens scores hundred hundreds thousand thousands tens million millions number part
    said say says told according reported report reports news official officials spokesman witnesses
    today yesterday morning afternoon evening night day days week month year years last early late
    earlier local time first second
    protest protests protested protesting protesters protestors demonstration demonstrators
    demonstrated march marched marches marchers marching rally rallied rallies strike strikes
    striking strikers walkout walked went gathered gather crowd crowds people staged stage held hold
    took take place joined demand demands demanded demanding calling called call street streets
    city town capital centre center central northern southern eastern western north south east west
    province state district region country police government authorities new higher better
    attack attacks attacked killed kill kills killing dead died injured injuring injures wounded
    wounding others including bomb bombs bombing bombings blast blasts explosion exploded
    reuters afp xinhua pti ians sapa associated press agency correspondent reporters
    carried carrying chanted chanting shouted shouting waved waving holding slogans signs banners
    placards flags urged urging organisers organizers activists supporters members workers peaceful
    plan plans planned proposed recent group main front angry anger support
""")

GENERIC_PARTICIPANTS = word_set("""
    protester protestor demonstrator activist campaigners participants residents locals citizens
    villagers men man women woman youths youth persons person mob mobs rioters groups employees
    staff union unions association party movement national unidentified unknown suspected armed
    masked gunmen gunman attackers attacker assailants militants militant insurgents rebels fighters
    terrorists bomber bombers suicide miscreants anti pro
""")
OPPOSING_WORDS = word_set("counter counterprotesters counterdemonstrators")
COUNTER_PROTEST_NAMES = frozenset(
    f"counter{gap}{stem}" for gap in ("", " ") for stem in ("protest", "demo", "rall", "march")
)

ENDINGS = word_set("ing ers er ed es e s")
