"""The words for people who take part in events, and for what they do and suffer."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# To be called one of these is to have taken part.
PARTICIPANTS = words(
    """protesters demonstrators marchers strikers rioters picketers agitators participants gunmen
    attackers assailants bombers militants insurgents hijackers kidnappers looters
    counter-protesters"""
)
GENERIC_GROUPS = PARTICIPANTS | words(
    """people workers activists supporters members residents citizens locals men employees staff
    campaigners crowds mobs rebels fighters terrorists extremists guerrillas youths volunteers
    cadres followers opponents unionists civilians"""
)
GROUPS = GENERIC_GROUPS | words(
    """nurses doctors teachers lecturers professors academics students pupils schoolchildren
    farmers peasants farmworkers labourers fishermen herders miners dockers drivers truckers
    pilots controllers conductors mechanics engineers technicians cleaners clerks firefighters
    paramedics midwives pharmacists lawyers advocates judges journalists writers actors artists
    musicians scientists traders shopkeepers vendors hawkers merchants weavers growers couriers
    steelworkers autoworkers railwaymen pensioners veterans ex-servicemen parents mothers women
    relatives villagers tribesmen tribals dalits monks nuns priests clerics prisoners inmates
    detainees refugees migrants immigrants settlers squatters tenants commuters fans
    environmentalists feminists anarchists nationalists separatists loyalists republicans
    islamists jihadists maoists naxalites communists neo-nazis militiamen paramilitaries
    mourners vigilantes pirates bandits"""
)
SPELLINGS = {
    "protestors": "protesters",
    "protestor": "protesters",
    "counter-protestors": "counter-protesters",
    "counterprotesters": "counter-protesters",
    "laborers": "labourers",
    "persons": "people",
    "dockworkers": "dockers",
    "longshoremen": "dockers",
    "mineworkers": "miners",
    "guerillas": "guerrillas",
    "jihadis": "jihadists",
    "naxals": "naxalites",
    "fishers": "fishermen",
    "gunman": "gunmen",
    "bomber": "bombers",
    "attacker": "attackers",
    "assailant": "assailants",
    "mob": "mobs",
    "crowd": "crowds",
}

# Only people do these, so their subject need not be a known word.
PROTESTS = words(
    """demonstrate marched marching protested protesting demonstrated demonstrating rallied
    rallying picketed picketing rioted rioting boycotted boycotting gheraoed chanted
    chanting"""
)
ACTS = PROTESTS | words(
    """march marches protest protests rally rallies riot picket boycott strike strikes
    striking gather gathers gathered gathering assembled converged attend attended attending join
    joined joining participate participated participating stage stages staged staging block blocks
    blocked blocking blockade blockaded occupy occupied occupying storm storms stormed clash
    clashes clashed clashing besieged barricaded torched vandalised vandalized ransacked looted
    pelted hurled threw throw throwing shouted squatted flooded thronged camped organise organize
    organised organized organises organizes demanded demanding struck agitating fought
    shouting surround surrounded camp"""
)
# The subject takes part when these are active and is the victim when they are passive.
VIOLENCE = words(
    """kill kills killed killing attack attacks attacked attacking ambush ambushes ambushed raid
    raids raided shoot shoots shot bombed detonate detonates detonated abduct abducts abducted
    kidnap kidnaps kidnapped hijack hijacked seize seizes seized beheaded murdered assassinated
    assaulted lynched injured wounded beat beaten stabbed massacred gunned"""
)
SUFFERS = words(
    """dead died die dies dying death deaths hurt injuries casualties missing hospitalised
    hospitalized slain perished arrest arrests arrested detained jailed imprisoned charged booked
    sentenced convicted custody hostage hostages captive freed released rescued trapped displaced
    evacuated evicted homeless fled flee affected stranded sacked dismissed suspended redundant
    retrenched laid lost lose deployed mobilised mobilized dispatched stationed signed voted
    treated suffered sustained surrendered rounded"""
)
LEAD_INS = words("when as after before while where that but since because if then said say says")
PREPOSITIONS = words(
    """of on in at to for from with by against over near into about between among including
    outside towards toward targeting than despite amid"""
)
