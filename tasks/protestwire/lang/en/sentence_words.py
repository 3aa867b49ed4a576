"""English abbreviations, and the words that open a sentence or cannot end one."""

from protestwire.lang.en.calendar import CALENDAR
from protestwire.lang.words import HyphenWords, SentenceWords, lower_case, word_set

_SHORT_MONTHS = {*CALENDAR.short_months, *CALENDAR.more_months} - {*CALENDAR.months}
# Those that newspapers abbreviate.
_USUAL_SHORT_MONTHS = {
    *(CALENDAR.short_months[number - 1] for number in (1, 2, 4, 8, 10, 11, 12)),
    *CALENDAR.more_months,
}

SENTENCE_WORDS = SentenceWords(
    before_name=word_set("""
        Mr Mrs Ms Mx Messrs Dr Drs Prof Rev Fr Msgr Hon Rt Pres Gov Sen Sens Rep Reps Amb Atty Sec
        Gen Lt Lieut Col Maj Capt Sgt Cpl Pvt Pte Pfc Spc Adm Brig Cmdr Cdr Det Insp Supt Const Asst
        Cllr Coun Adv Engr Smt Shri Sh Md Mohd Mt Ft
    """),
    before_number=lower_case(_SHORT_MONTHS)
    | word_set("no nos vol p pp art sec fig ch para rs ksh est c ca tel ext"),
    before_anything=word_set("approx incl excl esp e.g i.e cf viz v vs"),
    may_end_sentence=lower_case(_USUAL_SHORT_MONTHS)
    | word_set("""
        jr sr st inc corp co ltd plc bros dept govt univ assn ave blvd rd etc al esq ph.d
        calif fla colo conn mich minn okla tenn ariz ala ark wis neb nev kan ind ga ky va vt ont
        ft lb lbs oz sq
    """),
    openers=word_set("""
        The A An This That These Those There It Its He She They We I You His Her Their Our In On At
        As After Before But And However Meanwhile According When While Although Since If For With
        Some Many Most No One Police Mr Mrs Ms Mr. Mrs. Ms. Last Earlier Later About What
    """),
    openers_after_title=word_set("Mr Mrs Ms Mr. Mrs. Ms. Many Most Meanwhile"),
    caseless_openers=word_set("""
        the these there it he she they we his her their however meanwhile according
    """),
    mid_phrase=word_set("""
        a an the of to in on at by for from with and or that was were said
        near through across into towards against between central downtown its their
        Mr. Mrs. Ms. Dr. Prof. St.
    """),
    paragraph_openers=word_set("""
        The A An In On At About After More Some This It He She They Police By
        Hundreds Thousands Dozens
    """),
)

HYPHEN_WORDS = HyphenWords(
    compound_starts=word_set("""
        anti non self well half left right full high low long short
        two three five twenty thirty forty fifty sixty seventy eighty
    """),
    compound_ends=word_set("""
        based backed owned held style year month week hour strong class
        government democracy independence reform life choice war election scale term known
    """),
    spellings=word_set("""
        sit-in sit-ins sit-down teach-in die-in go-slow stay-away lie-in
        highway highways highland highlands higher highest highly lower lowest longer longest
        shortage shortages shortly leftist leftists rightist rightists halfway anticipated
    """),
    never_endings=word_set("""
        a and or to of the but for with from who which that this was were are has have had they
        including especially mostly many most some all not
    """),
)
