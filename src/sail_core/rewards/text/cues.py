"""Stock phrases that show what a reply is doing, whatever its subject."""

# Each line has a cue, then its phrases. An underscore is a space, and ^ the start of the message.
_PHRASES = """
    because: because cause cuz coz cos bc bcs becuase becasue since due_to reason thats_why as_it
        as_they
    opens-because: ^_because ^_cause ^_cuz ^_coz ^_cos ^_bc ^_since ^_its_because
    so: so therefore thus hence means which otherwise that_way
    opens-so: ^_so ^_then ^_and ^_which ^_that_would ^_in_that ^_if_so
    if: if when whenever once until depends
    unless: unless except not_if not_when not_in not_on not_for not_with not_at not_always only_if
        only_when only_in only_for only_at what_if what_about how_about fails breaks exception
        counterexample doesnt_work wouldnt_work fail break
    example: example eg like_a like_the like_when imagine suppose try take compare look_at
    but: but though tho however although yet still whereas instead rather
    opens-but: ^_but ^_actually ^_wait ^_well ^_hmm ^_except ^_um ^_eh ^_ok_but ^_yeah_but
        ^_yes_but ^_true_but ^_yea_but
    actually: actually in_fact
    backing: even not_just not_only thats_why thats_how without otherwise definitely for_example
    conceding: but_it_does but_it_is but_they_do but_true but_yes but_yeah but_its but_it_works
    doubting: pretty_sure i_thought are_you_sure to_me really
    opens-no: ^_no ^_nah ^_nope ^_not ^_wrong ^_naw
    opens-yes: ^_yes ^_yeah ^_yep ^_yup ^_ya ^_yea ^_right ^_true ^_exactly ^_correct ^_mhm ^_same
        ^_ok ^_okay ^_definitely ^_no_yeah
    agree: agree agreed exactly ur_right youre_right is_right thats_right makes_sense me_too
        as_well yep yeah yes yup good_point same_here cant_argue no_argument convinced_me indeed
        backs_it back_it_up its_true
    disagree: disagree wrong incorrect myth backwards opposite dont_think not_true no_way dont_agree
        other_way not_really not_necessarily nothing_to_do no_difference doesnt_matter nah nope
    not: not no never isnt arent doesnt dont didnt cant cannot wont wouldnt wasnt werent shouldnt
        couldnt nothing none nobody without
    denial: not never isnt arent doesnt dont didnt cant cannot wont wasnt werent
    no-it: ^_no_it ^_no_they ^_no_its ^_no_theyre ^_no_he ^_no_she ^_no_you ^_no_there ^_nope_it
        ^_nope_they
    always: always all every everything everyone any never must
    some: some sometimes often usually mostly
    only: only just
    too: too also
    than: than vs versus compared
    modal: would could should might wouldnt youd wed
    can: can cant cannot
    copula: is are was were its theyre thats isnt arent
    article: the a an
    link: of in on to with from by for at into through
    and: and
    or: or
    it: it its they them theyre their that thats this those he she
    opens-it: ^_it ^_its ^_they ^_theyre ^_that ^_thats ^_this ^_he ^_she
    i: i im ive ill id me
    my: my mine
    you: you u ur your youre
    we: we lets our us
    think: i_think i_guess i_reckon i_believe imo id_say maybe probably
    asks: ^_why ^_how ^_what ^_whats ^_where ^_who ^_which ^_does ^_do ^_is ^_are ^_can ^_would
        ^_wouldnt ^_isnt ^_doesnt
    pick: pick picked choose chose chosen vote go_with going_with went_with side_with im_with team
        leaning lean selected for_me my_money stick_with sticking_with back_the agree_with
    first: first former 1st option_1 option_a option_one number_1 number_one view_1
    second: second latter 2nd option_2 option_b option_two number_2 number_two view_2 last_one
    that-one: the_first first_one the_second second_one 1st_one 2nd_one the_1st
        the_2nd former latter
        option ^_first ^_second ^_1st ^_2nd
    vague: and_stuff or_something something_about something_with something_something various
        certain_cases many_factors
    undecided: both_are both_sound both_make both_seem both_could both_have both_right of_both
        not_both they_both theyre_both neither either whichever cant_decide cant_choose cant_pick
        the_fence torn
    sure: sure certain confident confidence positive doubt doubting bet odds chance likely unlikely
        guess hunch unsure convinced certainty toss coin_flip money_on
    percent: percent cent out_of
    about: about around roughly like maybe ish approx solid say
    degree: very pretty fairly quite kinda somewhat really totally barely moderately reasonably
    unknown: idk dunno no_idea no_clue dont_know dont_get dont_understand confused confusing lost
        forgot forget cant_remember dont_remember cant_think cant_explain no_sense no_comment
    dodge: just_is just_does just_do just_are just_how just_because said_so says_so obvious
        common_sense everyone_knows trust_me the_way_it thats_how thats_what teacher textbook google
        told_me a_fact its_true the_rule reasons magic
    laugh: lol lmao haha hahaha lmaooo rofl xd jk bro bruh rip
    irony: wow genius einstein oh_sure oh_yeah oh_totally oh_yes ah_yes yeah_right sure_and clearly
        obviously totally riveting sooo suuure
    sarcasm: captain_obvious sherlock pigs_fly pigs_can_fly who_knew said_no_one said_nobody
    class: homework exam test quiz due deadline class lecture slides marks points worksheet essay
        page chapter assignment bot
    daily: today tomorrow tonight yesterday later lunch dinner pizza weekend tired hungry bored
        boring hate love brb gtg
"""


def _cues() -> dict[tuple[str, ...], tuple[str, ...]]:
    cues: dict[tuple[str, ...], tuple[str, ...]] = {}
    cue = ""
    for entry in _PHRASES.split():
        if entry.endswith(":"):
            cue = entry[:-1]
        else:
            phrase = tuple(entry.split("_"))
            cues[phrase] = (*cues.get(phrase, ()), cue)
    return cues


_CUES = _cues()
_MARKS = {"%": "percent", "?": "question-mark", "🙄": "sarcasm", " /s": "sarcasm", "=": "formula"}
CUES = tuple(sorted({cue for cues in _CUES.values() for cue in cues} | {*_MARKS.values()}))


def cues(text: str, words: list[str]) -> tuple[str, ...]:
    """The cues in a text, given its words in lower case."""
    said = ["^", *words]
    second, third = words, words[1:]
    phrases = {
        *zip(words),
        *zip(said, second, strict=False),
        *zip(said, second, third, strict=False),
    }
    found = {cue for phrase in phrases & _CUES.keys() for cue in _CUES[phrase]}
    found.update(cue for mark, cue in _MARKS.items() if mark in text)
    return tuple(sorted(found))
