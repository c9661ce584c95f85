"""The closed classes of English words by which `statements` reads a sentence's shape."""


def _words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


def _conjugated(listing: str) -> frozenset[str]:
    def third_person(verb: str) -> str:
        if verb.endswith("y") and verb[-2] not in "aeiou":
            return f"{verb[:-1]}ies"
        return f"{verb}es" if verb.endswith(("s", "x", "ch", "sh", "o")) else f"{verb}s"

    return frozenset(form for verb in listing.split() for form in (verb, third_person(verb)))


COPULAS = _words("is are isn't isnt aren't arent")
MODALS = _words(
    """can can't cant cannot could couldn't couldnt may might must should shouldn't shouldnt will
    won't wont would wouldn't wouldnt"""
)
AUXILIARIES = COPULAS | MODALS | _words("do does don't dont doesn't doesnt has have")
PAST = _words(
    """was were wasn't weren't did didn't had became began came caused collapsed created ended
    failed fell gave led lost made started took won wrote"""
)
# Verbs that state how things are or work, as opposed to what someone is doing.
VERBS = _conjugated(
    """absorb add affect allow apply avoid beat become belong block boil break bring build cancel
    carry cause change come confirm consist contain control convert cost count create decide
    decrease define depend describe determine disprove divide double drive drop enter equal exist
    expand explain fall fit float flow follow form freeze generate get give go grow happen help
    hide hold hurt imply improve include increase involve keep kill lead leave let limit live lose
    lower make matter mean measure melt move multiply need occur orbit pass predict prevent
    produce protect prove provide pull push raise reach reduce reflect release rely remain remove
    replace represent require return rise run save say scale show shrink sink slow solve speed
    split start state stay stop store support take tell tend test travel turn use violate weigh
    win work"""
)
DETERMINERS = _words(
    "a an the all any both each every most no only some more less fewer many much its their"
)

# A sentence that opens with one of these leans on its context, or is not a statement.
POINTERS = _words(
    """it it's its that that's thats this these those they they're there there's theres here
    here's one mine same other others both either neither first second last someone somebody
    everyone everybody anyone anybody nobody"""
)
NOT_SUBJECTS = AUXILIARIES | _words(
    """what what's whats which who why how where whether because cause coz or as than to for with
    without from of at in on by about like not just please let's lets try see look check get go
    make use run take pick choose select put give tell say wait need think seems looks sounds was
    were did had got keep remember note agree dunno considering given assuming we'll"""
)
PERSONAL = _words(
    """i i'm im i've ive i'll i'd me my mine myself you you're youre you've you'll you'd your
    yours ur he he's she she's him his her"""
)
CHATTER = _words(
    """hi hello hey bye thanks thank thx sorry oops please lol lmao haha hehe heh brb afk guys folks
    welcome nice cool awesome amazing lovely fun funny boring sucks suck stupid weird strange
    crazy damn hell shit fuck fucking wtf tonight weekend lunch dinner breakfast snacks pizza
    birthday"""
)
# These mark a report of how things are going, unless the speaker is arguing a point.
SITUATED = _words(
    """here now still again anymore already currently today tomorrow yesterday morning weather
    coffee great our monday tuesday wednesday thursday friday saturday sunday midnight noon week
    page o'clock"""
)
ADVERBS = _words("maybe probably perhaps surely definitely obviously really only all also still")
GENERAL = _words(
    """always never only every all must should shouldn't cannot can't need needs enough better
    worse best more less than most usually necessary irrelevant matter matters impossible wrong"""
)
REASONS = _words("because since therefore otherwise if unless means so")
