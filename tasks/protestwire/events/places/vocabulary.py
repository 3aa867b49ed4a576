"""The words around a name that tell whether it is a place, and whose."""

from protestwire.events.places.spelling import word_set

CALENDAR = word_set("""
    january february march april may june july august september october november december jan feb
    mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday
    sunday christmas easter ramadan eid today yesterday
""")
DIRECTIONS = word_set("""
    north south east west northern southern eastern western central northeast northwest southeast
    southwest northeastern northwestern southeastern southwestern north-east north-west south-east
    south-west north-eastern north-western south-eastern south-western upper lower greater
""")
REGION_UNITS = word_set("""
    province provinces state states governorate governorates region regions oblast krai prefecture
    department territory
""")
UNITS = REGION_UNITS | word_set("""
    city cities town towns village villages capital district districts county counties township
    suburb suburbs neighbourhood neighborhood area areas municipality port resort island islands
    peninsula valley republic enclave taluk tehsil mandal agency hamlet borough locality community
    stronghold hub centre center outskirts coast cbd quarter
""")
VENUES = word_set("""
    university college campus school airport station mosque church cathedral temple synagogue
    shrine square market bazaar hotel hospital prison jail stadium park street streets road highway
    bridge hall court collectorate secretariat mall restaurant cafe nightclub metro subway
    underground camp base mine plant factory refinery harbour harbor headquarters office offices
    building junction checkpoint marathon assembly capitol
""")
DESCRIPTIONS = DIRECTIONS | word_set("""
    the a an its downtown uptown suburban rural inner old mainland restive troubled volatile remote
    nearby neighbouring neighboring coastal border holy occupied disputed tribal autonomous small
    major main largest biggest second second-largest industrial mining provincial regional both
    busy crowded besieged ancient historic northernmost southernmost far several many other two
    three commercial financial national federal breakaway
""")
LOCATIVES = word_set("in at near across throughout outside inside around through within")
# Nouns that make "of" locative.
PARTS = DIRECTIONS | UNITS | VENUES | word_set("part parts heart edge section outside much shores")
STRIKING_VERBS = word_set("""
    hit hits rock rocks rocked shook shakes struck strike strikes swept sweep sweeps grip grips
    gripped paralysed paralyzed paralyses paralyzes storm storms stormed attack attacks attacked
    raid raids raided bomb bombs bombed shell shells shelled seize seizes seized capture captures
    captured overran overrun enter enters entered blocked blockaded occupy filled flooded engulfed
    targets targeted targeting including on off along
""")
MOVEMENT = word_set("march marches marched marching walked procession rally paraded parade convoy")
# A country's name before one of these is the scene, but before "attack" it may be the attacker.
DOMESTIC_EVENTS = word_set("protest protests riot riots unrest uprising bombings blast blasts")
MISSIONS = word_set("""
    embassy embassies consulate consulates consular commission mission ambassador flag flags
    border military army forces troops soldiers air airbase naval navy convoy base government
    president policy liaison
""")
TOPIC_OPENERS = word_set("""
    against over solidarity support demand demands demanding demanded condemn condemning denounce
    denouncing oppose opposing opposition calling urging about response retaliation revenge
    commemorate anniversary
""")
TOPICS = word_set("""
    war wars invasion occupation intervention involvement presence offensive policy policies role
    situation crackdown genocide rights troops actions conflict peace rule campaign democracy
""")
# "... in Geneva" after one of these is where someone spoke, lives or was taken.
ELSEWHERE = word_set("""
    said says say told speaking spoke reporters journalists conference briefing interview statement
    based born lives living exile spokesman spokeswoman spokesperson correspondent talks trial
""")
SPEECH = word_set("said says told condemned condemns denied accused warned announced has had")

# Somewhere has each of these as its name. They count only with a qualifier or a unit.
NOT_PLACES = (CALENDAR | DIRECTIONS | UNITS | VENUES | LOCATIVES) | word_set("""
    the a an of and or to on as by for from with he she it we they his her this that these some
    many most all one two three ten no not but so if is are was be do man men per over under after
    police union unions congress parliament senate government council army navy guard house home
    president minister mayor governor general chief justice liberty freedom independence victory
    peace hope unity progress reform republican liberal labour labor labour_day national federal
    international global public people student students workers protest strike rally riot bomb
    battle force security energy industry commerce enterprise finance bank post times star sun
    mail media press news radio opera academy club plaza gate tower palace castle garden gardens
    beach bay lake river rivers hill hills mountain forest delta plateau gulf ocean sea red_sea
    middle new_year spring summer winter autumn fall day night noon midnight god church_street
    christian muslim hindu sikh shia sunni arab kurd islam english latin tamil maoist taliban
    hamas isis isil nato opec eta farc un eu qaeda qaida shabab shabaab jazeera boko_haram fatah
    islamic_state sena dal dalit bandh nagar bharat raj rao singh khan ali mohammed obama bush
    trump modi gandhi mandela zuma ford shell apple amazon google twitter facebook walmart
    europe asia africa antarctica arctic atlantic pacific caribbean mediterranean sahara sahel
    middle_east south_america north_america latin_america central_america soviet_union
    european_union united_nations indian_ocean african_american native_american latin_american
    south_china_sea persian_gulf gulf_of_mexico gulf_of_aden world earth city_hall town_hall
    high_court north_east south_east south_west old_city old_town green white black orange_order
    federal_district capital_city capital_region state_house interior metropolitan civil_lines
""")
# Real towns and countries, but only straight after a preposition.
ALSO_WORDS = word_set("""
    nice mobile reading split male bath orange buffalo phoenix victoria charlotte jackson lincoln
    clinton madison chad jordan sale van salt mission surprise normal deal derby cork hull jersey
    batman tours angers metro pest david george salvador austin houston sofia regina java
""")
