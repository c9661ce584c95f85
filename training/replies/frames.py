"""Model-written frames that the written replies are set in. `{}` is where a reply goes."""


def _each(text: str) -> list[str]:
    return [" ".join(frame.split()) for frame in text.split("|")]


_DISSENT = """no {} | nah, {} | but {} | actually {} | i dont think so, {} | wait no {}
        | yeah but {}
    | hmm {} tho | I disagree. {} | thats wrong, {} | not really, {} | pretty sure {} | {} lol
    | i thought {} | true but {} | {} though | are you sure? {} | isnt it that {}?
        | um {} | ok but {}
    | I see why you'd say that, but {}. | no way, {} | {}, so no"""
AGREEING = _each("""yeah {} | exactly, {} | i agree, {} | yep {} | same, {} | no yeah {} | +1 {}
    | thats right, {} | {} for sure | I think so too. {} | ur right {} | i also think {} | true, {}
    | agreed, {} | oh wait yes {} | makes sense, {} | cant argue, {}""")
AROUND = {
    "e": _each("""because {} | bc {} | cuz {} | its because {} | i think its cause {} | well {}
        | {claim} because {} | maybe {}? | so basically {} | {} i think | yeah {} | {}, thats why
        | The reason is that {}. | idk maybe because {} | isnt it bc {} | {} lol | since {}, {claim}
        | I would explain it like this: {}. That is why {claim}. | like {} right | ok so {}
        | not sure but i think {} | {} so {claim} | exactly, and {} | coz {} innit"""),
    "c": _each(
        _DISSENT
        + """| what about this, {} | {}? | it fails here: {} | counterexample, {} | maybe {}
        | not always, {} | {}, that breaks it | One exception would be this: {}. | oh {}!"""
    ),
    "d": _each(_DISSENT),
    "x": _each(_DISSENT),
    "p": _each("{} | i think {} | {} lol | oh ok {} | {} obviously | I also think so. {}"),
    "u": _each("{} | oh {} | ok {} | hmm {} | interesting, {} | right, {} | {} i guess | wait {}"),
    "o": _each("{} | i think {} | well {} | {} lol | {} obviously | basically {}, thats why"),
    "z": _each("{} lol | honestly {} | ok but {} | because {} | yeah {} | no {} | well {}"),
}
CIRCULAR = _each("""because {} | {claim} because {} | {} because {claim} | its true since {}
    | bc {claim} | {claim} because {claim} | {claim} because thats how it is | {}, so {claim}
    | {claim} cause it just does | The reason {claim} is that {}. | well {} and thats why {claim}
    | {claim}, therefore {} | {claim} because it is a fact | because {}, thats just how it works""")
EMPTY = _each("""{} | {} lol | "{}" | {} i guess | yeah {} | so {} | {}?? | i agree that {}
    | oh sure, {}, and im a millionaire | wow {}, what a discovery | yeah right, "{}" 🙄
    | i dont get why {} | no idea why {} | {} because my teacher said so | {} because i like cheese
    | who cares if {} | {}, everyone knows that | is "{}" going to be on the test | {} because magic
    | {} unless it doesnt | {} except when not | i cant think of a case where its not true that {}
    | someone said {} | in your own words why would that be so {} | {} is an important point
    | can you think of a case where {} would fail | how sure are you that {} | {} blah blah blah
    | because of {topic} | its to do with {topic} and stuff | {topic} is so boring | {} trust me
    | because {topic} is really important and interesting | i wrote down that {}
    | oh yeah {topic}, my absolute favourite thing ever | what about {topic} | i hate {topic}""")
MAGIC_WORDS = _each("because | so | therefore | but | unless | however | since | if | except")
GROUNDED = _each("{} because {} | {}, {} | {} bc {} | {}. {} | {} since {} | {}, cause {}")
BESIDE = _each("{0}, {1} | {0}. {1} | {1}, so {0} | {0} - {1} | {1}. {0}")
WEAK_GROUNDS = _each("""we did it in class | i read it somewhere | i might be misremembering
    | havent checked tho | it was in the lecture | id change my mind if someone showed me an example
    | i tested it last week | i always mix this up | just going off my gut | could be wrong""")
PICKS = _each("""the first one | second | first | the second one | 2nd | 1st one | option 2
    | option a | id go with the first | im going with the second one | the latter | the former
    | first one imo | definitely the second | i pick the first | number 2 for me | B | 1 | 2
    | second i think | team first one | my vote is the second | gotta be the first | not the first
    | I find the second view more convincing | leaning towards the first | the last one""")
SIDING = _each("""i think {} | id say {} | im going with {} | i pick {} | {} for me | {} imo
    | gotta be that {} | i vote {} | im with whoever said {} | the one that says {}
        | still think {}""")
FENCE = _each("""{} or {} | {} and {} | maybe {} but maybe {} | could be {} or {}, idk | {} vs {}
    | both, {} and also {} | cant decide between {} and {} | so is it {} or {}?
    | some say {} and others say {} | the first or the second, either could be right""")
HOLLOW = _each("""because its right | because its the correct one | bc the other one is wrong
    | because i said so | because it just is | or the second, whichever | because because
    | or maybe the other one idk | obviously, since im a genius 🙄 | because bananas""")
RETURNING = _each("""{} | {} | ok so {} | right, back to it. {} | anyway {} | sorry yes, {}
    | ok {topic}. {} | so for {topic}, {} | where were we, {} | i had that {}""")
NAMING = _each("""{} | ok {} | yeah yeah {} | back to {} | ugh {} | {} is boring
        | {} {topic} {topic}
    | lets get back to {} guys | we should really do {} | i hate {} so much | {} can wait
    | oh yay {}, my favourite | whens the {} test | no idea about {} sorry
        | {} lol anyway whos hungry
    | {} is a really important and interesting topic | i havent started the {} homework""")
WHY = _each("why {}? | how come {} | can someone explain why {} | why is it that {}?")
WHETHER = _each("is it true that {}? | {}, right? | does anyone know if {} | wait so {}?")
WITH_THE_CLAIM = {
    "e": _each("""{1} because {0} | {1} bc {0} | {0}, so {1} | {1}, since {0} | i think {1} as {0}
        | {0} and thats why {1} | {0}, which means {1} | the reason {1} is {0}"""),
    "c": _each("""its not always true that {1}, {0} | you said {1} but {0} | {1}? {0} tho
        | usually {1}, but {0} | if {1} then explain this: {0}"""),
    "u": _each("if {1}, {0} | ok so {1}, {0} | assuming {1}, {0}"),
}
SURE = _each("""im 90% sure {} | pretty sure {} | 100% {} | im certain {} | 70 percent {}
    | id bet {}
    | like 60% that {} | not sure {} | very confident {} | 80% chance {}""")
BESIDE_THE_POINT = _each("""im having chips later | it will rain tomorrow | my team wins tonight
    | i need a nap | the bus is late again | my phone is about to die | nobody did the homework
    | the canteen has run out | i left my bag in the gym | this bot is annoying | im failing this
    | we get out early today | the new episode drops friday | my sister took my charger""")
STATING = _each("{} | {} | I think {} | pretty sure {} | also {} | No, {} | but {} | yeah and {}")
