"""The codebook's categories. A saved coder answers in this order, so a change needs a new one."""

STATUSES = ("new", "past", "planned")
FORMS = (
    *("rally", "march", "blockade", "occupation", "strike", "shutdown", "hunger_strike"),
    *("boycott", "riot", "clash", "bombing", "armed_attack", "kidnapping", "other"),
)
ISSUES = (
    *("labour", "economy", "services", "environment", "land", "government", "elections", "rights"),
    *("justice", "ethnicity", "religion", "gender", "migration", "autonomy", "foreign", "other"),
)
FLAGS = ("is_violent", "met_force", "is_ongoing")
CASUALTIES = ("killed", "injured", "arrested")
ROLES = ("when", "where", "who", "org", "target", "claim", "size", *CASUALTIES)
# Why a person keeps an event out. Only the first says anything that a model should learn.
REJECTION_REASONS = {
    "no_event": "no protest event",
    "duplicate": "counted twice",
    "wrong_status": "only planned, or long past",
    "other": "outside the study",
}
