"""Words that say nothing of a subject, spelt without apostrophes."""


def _set_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


GRAMMAR = _set_of("""
    a about above across after again against ago ain aint all almost along already also although
    always am among an and another any anybody anymore anyone anything anywhere are aren arent
    around as at away back be because been before behind being below besides between both but by can
    cannot cant could couldn couldnt did didn didnt do does doesn doesnt doing don done dont down
    during each either else enough ever every everybody everyone everything few for from had hadn
    hadnt has hasn hasnt have haven havent having he hence her here heres hers herself hes him
    himself his how however hows i id if ill im in instead into is isn isnt it itll its itself ive
    just least less let lets ll many may me might mine more most much must my myself neither never
    no nobody nor not nothing nt now of off often on once ones only onto or other others
    otherwise our ours ourselves out over own per quite rather re same several shall she shes should
    shouldn shouldnt since so some somebody somehow someone something sometimes somewhere still such
    than that thats the their theirs them themselves then there therefore theres these they theyll
    theyre theyve this those though through thus till to too toward towards under unless until up
    upon us ve very via was wasn wasnt we were weren werent weve what whatever whats when whenever
    where whereas wheres whether which while who whom whos whose why will with within without wont
    would wouldn wouldnt yet you youd youll your youre yours yourself youve
""")

FILLER = _set_of("""
    absolutely actually afaik agree agreed ah ahh alright anyway anyways apparently aw awesome
    basically bit brb bro btw bye cause certainly cheers cool correct cos coz cuz damn definitely
    dude dunno earlier eh er erm etc exactly fine folks fyi god gonna good gosh got gotta great
    guess guy guys ha hah haha heh hehe hello hey hi hm hmm honestly huh idk iirc imho imo indeed
    interesting kinda kind kk last later like literally lmao lol lot lots maybe mean means meant
    mentioned mhm mm nah next nice nope np obviously oh ohh ok okay omg ooh oops perhaps please pls
    plz pretty previous previously probably really right rofl said say saying says seem seems sorry
    sorta stuff sure tbh thank thanks thanx thing things think thinking thinks tho thought thx
    today tomorrow tonight totally ty uh uhh um umm ur wait wanna well whoa wow wtf xd ya yay yea
    yeah yep yes yesterday yo yup get gets getting go goes going gone went know knows knew want
    wants wanted
""")

NEGATIONS = _set_of("""
    not no never isnt arent doesnt dont didnt cant cannot wont wouldnt wasnt werent shouldnt couldnt
    hasnt havent aint without non neither nor
""")

# Words that carry meaning, but that two strangers use in the same minute by chance.
EVERYDAY = _set_of("""
    able answer ask bad believe best better big bring call came care case change check come day
    different easy end even fact feel find first found gave give happen hard hear help home hope
    hour idea install issue keep leave left life little live long look love luck made make man
    matter mind minute moment morning name need new night old one part people person place play
    point possible problem put question real reason remember run saw second see seen set show side
    simple small sound start stop suppose system take talk tell time told took tried true try turn
    two understand use used usually way week weekend whole wonder word work world wrong year
""")

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

NUMERALS = {
    **{word: value for value, word in enumerate(_UNITS.split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), start=2)},
    "hundred": 100,
    "thousand": 1000,
}
