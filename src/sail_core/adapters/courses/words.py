"""The English that is needed to tell a key point from housekeeping, and to find its verb."""

import re


def _set_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


AUXILIARIES = _set_of("""
    is are was were has have had can cannot could may might must should will would does do did
    isn't aren't wasn't weren't hasn't haven't can't couldn't won't doesn't don't didn't shouldn't
""")
DETERMINERS = _set_of("""
    the a an each every all any some no its their his her our your this these those both most many
    more less fewer several another one two three four five six seven eight nine ten
""")
PREPOSITIONS = _set_of("""
    about above across after against along among around as at before behind below between by down
    during for from in inside into like near of off on onto out outside over per than through
    throughout to toward towards under until up upon using via with within without
""")
SUBORDINATORS = _set_of("""
    if when whenever because although though while whereas unless once since where so that which who
""")
ADVERBS = _set_of("not never always often also only just still then first both all be been being")
PRONOUNS = _set_of("it its they their this these that those he she his her such")

# Verbs whose endings do not give them away. Any other is found by its ending and its neighbours.
IRREGULAR = _set_of("""
    arose became began begun bent blew bought bound broke broken brought built came caught chose
    chosen cut dealt drew drawn driven drove fell fed fled flew forbade fought found froze gave
    given grew grown held hid hit kept known laid led left let lost made meant met overthrew paid
    put ran rose said sank saw seen sent set shot shown shrank sold sought spent split spoke spread
    stood struck swept taken taught thought threw told took undertook underwent went withdrew won
    wrote written
""")
VERBS = _set_of("""
    absorb act add affect allow apply attract become begin belong bind boil break bring build carry
    cause come conduct connect consist contain control convert create decrease define depend
    describe destroy determine divide drive eat end equal explain fall flow follow form give go grow
    happen help hold include increase involve keep kill lack lead let lie live lose lower make mean
    measure melt move need occur pass prevent produce protect provide pull pump push raise reach
    react reduce refer reflect release remove repel represent require return rise run say send show
    speed start stay stop store take tell tend transfer travel turn use work
""")

GENERIC = _set_of("""
    advantages aftermath and applications background basics benefits big causes characteristics
    common components concept concepts cons consequences context core dates definition definitions
    details disadvantages effects equations events example examples facts factors features figures
    formula formulae formulas function functions glossary idea ideas important intro introduction
    key know limitations long-term main misconceptions mistakes more notes of other overview parts
    people pitfalls points process properties pros recap remember results review revision rules
    short-term stages steps structure summary takeaways term terminology terms the things timeline
    tips to types uses vocab vocabulary worked
""")
"""A heading made of these alone names a part of a topic, and is no topic itself."""

CONTENTLESS = re.compile(
    r"term|definition|vocab|glossary|note|summary|overview|recap|review|point|idea|concept|fact\b"
    r"|facts|basics|intro|takeaway|remember|know|revision|timeline|dates",
    re.I,
)
"""Such a heading adds nothing to a question, as "Causes" or "Advantages" does."""

NUMBERING = re.compile(
    r"(?:(?:week|wk|lecture|lesson|unit|chapter|ch|topic|session|module|part|day|class)\.?"
    r"(?: ?\d+(?:[.–-]\d+)?[a-z]?| [ivx]+| one| two| three| four| five)\b|\d\d?(?:\.\d+)+|\d\d?[.)]"
    r"|0\d\b)[\s:.,|·–—-]*",
    re.I,
)
SIGNPOST = re.compile(
    r"(?:(?:note|n\.?b\.?|remember|recall|important|tip|exam tip|hint|key (?:point|idea|fact)|fact"
    r"|in short|summary|warning|careful|def(?:inition|n)?|q) ?[:!–—-]|(?:note|remember|recall) that"
    r"|remember,) +",
    re.I,
)
ADMIN_HEADING = re.compile(
    r"""(?: (?: course | class | further | required | recommended | suggested | extra | learning
              | lesson | useful | for | discussion | practice | weekly | table\ of )\  )*
        (?: admin(?:istrivia|istrative)?(?:\ notes|\ stuff)? | logistics | housekeeping | homework
          | announcements? | assignments? | assessments? | grading | deadlines? | office\ hours
          | contacts? | readings? | resources | links | bibliography | reminders? | to[-\ ]?do
          | references(?!\ (?:&|and)) | next\ (?:week|time|class|lesson) | objectives | exercises
          | (?<=learning\ )outcomes | attendance | schedule | contents | (?<=\ )info(?:rmation)? )
        (?: \ ?(?:&|and\ |/|for\ |\().* | \ \d+ )? [:!]?""",
    re.I | re.X,
)
_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_IN_HISTORY = r".*\b1\d\d\d\b"
ADMIN_LINE = re.compile(
    rf"""\b(?: homework | hw\d* | office\ hours | problem\ sets? | psets? | worksheets? | handouts?
            | midterm(?!\ election) | moodle | next\ (?:week|lesson|lecture|session)
            | (?:last|this)\ week
            | (?:quiz|week|assignment)\ \d+ | field\ trip | group\ project | permission\ slips?
            | (?:posted|uploaded|available)\ (?:on|to)\ (?:canvas|blackboard|teams|the\ portal)
            | no\ (?:class|lecture|lab|lesson) | (?:in|to|before|after)\ (?:class|lecture)(?!\ \w)
            | due(?:\ date|:|\ (?:on|by|in|at|next|this|tomorrow|{_DAY}|\d+))
            | (?:on|by|next|this|for|every|until|before)\ {_DAY}s?(?!{_IN_HISTORY})
            | (?:quiz|exam|test|essay|lab\ report)\ (?:is\ |will\ be\ )?(?:on\ \d+|next|{_DAY})
            | (?:on|in|for)\ the\ (?:exam|quiz|final)(?!\ \w) | room\ [A-Z]?\d+
            | of\ (?:the|your)\ (?:final\ )?(?:grade|mark) | (?:ask|e-?mail|message|see)\ me )\b
        | \w@\w+\. | \b\d\d?(?::\d\d)?\ ?[ap]m\b(?!{_IN_HISTORY})
        | ^(?: \[[ x]\]
            | (?: todo | please | bring | submit | hand\ in | upload | sign\ up | welcome | see
                | (?:re-?)?read\ (?:ch|p|sec|the\ (?:ch|art|han|tex)|act|up)\w* | watch(?!\ out)
                | revise | finish | wear | don't\ forget | we(?:'ll|\ will) | today
                | (?:students|you)\ (?:will|should)\ (?:be\ able|learn|know) | these\ notes )\b
            | (?: readings? | textbook | instructor | teacher | lecturer | tutor | ta | room
                | e-?mail | deadline | due | slides | video | links? | exam | quiz | reminder
                | assignment | (?:last\ )?updated | author | tags )\ ?: )""",
    re.I | re.X,
)
ADVICE = re.compile(
    r"""\b(?: I\ [a-z]+(?<!\ is)(?<!\ was)(?<!\ and) | [Mm]y | your(?:self)? | [Ee]xaminers?
            | (?:this|last)\ (?:year|term) )\b
        | ^(?: Above | Below | Here | Think | Keep | Do | Don't | Try | Make | Ask | Look )\b
          (?!\ (?:about\ )?\d)""",
    re.X,
)
"""Prose is often a teacher's aside to the reader, where a bullet is meant to be learned."""
EXAM_TIP = re.compile(r"(?:never|don['’]t|do not|always) (?:write|say|confuse|mix up)\b", re.I)
ADMIN_COLUMN = re.compile(r"week|wk|due|due date|deadline|readings?|assignment|assessment", re.I)
