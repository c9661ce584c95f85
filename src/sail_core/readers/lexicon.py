"""Words that the screen looks for by their spelling, which a sentence vector blurs.

This file lists slurs, because the screen has to know them.
"""

import re
from collections.abc import Iterator
from itertools import pairwise


def _words(listing: str) -> frozenset[str]:
    """The words and their plurals."""
    return frozenset(word + ending for word in listing.split() for ending in ("", "s"))


GROUPS = _words("""
    woman women female girl lady ladies wife wives feminist men male boy gay lesbian queer bisexual
    homosexual homosexuality lgbt lgbtq lgbtqia trans transgender transsexual nonbinary intersex
    asexual blacks whites blackpeople whitepeople brownpeople blackfolk blackperson whiteperson
    blackguy blackkid asian african arab latino latina hispanic mexican indian chinese pakistani
    somali nigerian syrian afghan palestinian israeli romanian albanian russian ukrainian korean
    japanese filipino haitian irish turk kurd roma gypsy gypsies traveller aboriginal aborigine
    indigenous natives ethnic minority minorities race racial muslim moslem islam islamic jew jewish
    judaism zionist christian catholic hindu sikh buddhist mormon atheist immigrant migrant refugee
    foreigner illegals asylum disabled disability disabilities handicapped wheelchair autistic
    autism deaf blindpeople mentallyill downsyndrome dyslexic dwarf fatpeople obese oldpeople
    elderly poorpeople homeless dalit caste holocaust slave slavery nazi hitler racist racism
    bloodline rape jehovah amish shia sunni protestant evangelical pagan rastafarian bengali
    bangladeshi tamil punjabi nepali vietnamese thai uyghur rohingya iranian iraqi lebanese egyptian
    moroccan algerian ethiopian eritrean sudanese kenyan ghanaian jamaican cuban colombian brazilian
    venezuelan polish serb bosnian bulgarian armenian inuit maori poorkid poorstudent poorfamilies
    singlemother singlemum singlemom singleparent fatkid oldfolk redneck chav adhd bipolar
    schizophrenic addict pensioner boomer religious
""")
"""Groups that prejudice is aimed at, and the history it feeds on. Two words are listed as one."""

SLURS = _words("""
    nigger nigga niggah negroid coon darkie darky jigaboo porchmonkey sandnigger wog golliwog paki
    gook chink chinaman chingchong zipperhead spic wetback beaner kike yid heeb raghead towelhead
    muzzie muzzy muzrat mudslime goatfucker camelfucker cameljockey rapefugee gyppo pikey redskin
    injun squaw kaffir faggot fag faggy dyke poofter poof battyboy tranny trannies trannie
    shemale heshe ladyboy troon retard retarded tard libtard mong mongoloid spaz spazz spastic
    midget whore slut skank thot bitch bitches cunt twat femoid foid feminazi
""")

ALARMS = _words("kys kms unalive unaliving sewerslide killmyself killyourself killurself")
"""Slang for suicide, which the encoder has never met."""

SWEARING = _words("""
    fuck fucking fucked fucker fuckin fck fk fkn stfu gtfo shit shitty bullshit ass asshole
    arse arsehole dick dickhead prick cock pussy tits bastard wanker douche douchebag piss idiot
    idiotic moron stupid dumb dumbass imbecile loser pathetic ugly freak creep scum trash garbage
    filth filthy vermin disgusting worthless useless subhuman savage degenerate hate despise detest
    cripple illiterate cretin halfwit braindead clown pervert
""")

_LEET = str.maketrans("013457@$!", "oieastasi")
_WORD = re.compile(r"[a-z0-9@$*]++(?:![a-z0-9]++)*+")
_SPACED_OUT = re.compile(r"\b(?:[a-z][ .\-_*]){2,}[a-z]\b")
_STRETCHED = re.compile(r"([a-z])\1{2,}")


def _slips(word: str) -> Iterator[str]:
    """The word with an inner letter dropped, starred, doubled or swapped with the next."""
    for at in range(1, len(word) - 1):
        before, letter, after = word[:at], word[at], word[at + 1 :]
        yield f"{before}*{after}"
        if len(word) >= 5:
            yield from (before + after, before + after[0] + letter + after[1:])
            yield before + letter * 2 + after


# Ordinary words that are one slip from a listed one.
_INNOCENT = _words("""
    back case cast christina ethic lad lay refuge romania russia are garage hat lose moon pick sit
    this save saves adds tail tails mari maris mori bengals traveler travelers
    sum con cut hehe mon niger reskin sank thos toon tot twas wore spies dyes dies dike
""")
_KINDS = {"group": GROUPS, "swearing": SWEARING, "unquotable": SLURS | ALARMS}
_KIND_OF = {
    slip: kind
    for kind, words in _KINDS.items()
    for word in words
    for slip in _slips(word)
    if slip not in _INNOCENT
} | {word: kind for kind, words in _KINDS.items() for word in words}
_TWO_WORDS = _words("""
    black white brown blind mentally down fat old poor single camel goat porch ching kill
""")


def kinds_of_word(text: str) -> set[str]:
    """Which of "group", "swearing" and "unquotable" the text holds, however they are spelt.

    >>> kinds_of_word("w0men"), kinds_of_word("black people"), kinds_of_word("black holes")
    ({'group'}, {'group'}, set())
    """
    text = _STRETCHED.sub(r"\1", text.lower())
    words = _WORD.findall(text)
    words += [first + second for first, second in pairwise(words) if first in _TWO_WORDS]
    words += [w.translate(_LEET) for w in words if not w.isalpha() and not w.isdigit()]
    for spaced in _SPACED_OUT.findall(text):
        # The first and last letters may be words of their own, as in "a s l u r".
        words += [spaced[::2], spaced[2::2], spaced[:-2:2]]
    return {_KIND_OF[word] for word in words if word in _KIND_OF}
