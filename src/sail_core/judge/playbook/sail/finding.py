"""Where each of SAIL's moves finds its focus. Finding none is a reason to stay silent."""

from datetime import timedelta
from itertools import combinations

from sail_core.judge.playbook.facts import Entry
from sail_core.judge.playbook.scene import Scene
from sail_core.rewards import Choice, Claim, Drift, Fact, Feature, Recall, Thesis

RECENT = 6
"""A claim further back than this has scrolled out of the conversation."""
STALE = timedelta(hours=12)
"""So has one from before a long break."""
ARGUED = 3
"""A claim this strong is put forward as an opinion, or as a rule with its reason."""
INSISTENT = 4
"""A claim this strong is a position even where the room is not discussing anything."""
OFF_SCREEN = 10
"""A fact must be this far back before recalling it takes any effort."""
REVISIT = 100
"""How many messages pass before a lesson's key point is asked about again."""


def _recent_claims(scene: Scene, reach: int = RECENT) -> list[Claim]:
    if not scene.claims:
        return []
    recent = {line.id for line in scene.lines[-reach:] if scene.now - line.at < STALE}
    claims = [claim for claim in scene.claims if claim.line.id in recent]
    insistent = [claim for claim in claims if claim.strength >= INSISTENT]
    return claims if insistent == claims or _in_discussion(claims, scene) else insistent


def _in_discussion(claims: list[Claim], scene: Scene) -> bool:
    """Whether mild claims are positions before the group, and not remarks made in passing."""
    if scene.is_help_desk:
        return False
    if len(claims) > 1 or claims[0].strength > 1:
        return True
    # What shares its terms only with a question is the answer to it.
    author, lines = claims[0].line.author, scene.lines[-RECENT:]
    others = [line.text for line in lines if line.author != author and not line.asks]
    talk = "\n".join([*others, scene.topic or ""])
    return bool(scene.signals.terms(claims[0].text) & scene.signals.terms(talk))


def _strongest(claims: list[Claim]) -> Claim | None:
    return max(reversed(claims), key=lambda claim: claim.strength, default=None)


def latest_claim(scene: Scene) -> Claim | None:
    """The clearest stand in the last few messages, and the latest of those."""
    return _strongest(_recent_claims(scene))


def belief(scene: Scene) -> Claim | None:
    """A claim to give odds on. Outside a lesson, a bare statement is too often a known fact."""
    claim = latest_claim(scene)
    return claim if claim and (claim.strength >= ARGUED or scene.topic is not None) else None


def thesis_to_explain(scene: Scene) -> Thesis | None:
    """A recent claim, by preference one that came without its reason, or else a neglected topic."""
    claims = _recent_claims(scene)
    bare = [claim for claim in claims if not scene.signals.explains(claim.line.text)]
    if claim := _strongest(bare or claims):
        return Thesis(text=claim.text, sources=claim.sources)
    # Idle talk has few questions, so there the driver's guard never holds to steer it back.
    return Thesis(topic=scene.topic) if _off_topic(scene) else None


def thesis_to_test(scene: Scene) -> Thesis | None:
    """The clearest recent claim, or else what a lesson's other questions would be about.

    While the scheduled arm is due and has no focus, the asker cannot speak at all.
    """
    if claim := latest_claim(scene):
        return Thesis(text=claim.text, sources=claim.sources)
    fact = _fact_to_recall(scene)
    if fact is not None and fact.source is None:
        return Thesis(topic=fact.subject)
    return Thesis(topic=scene.topic) if scene.topic and (fact or _off_topic(scene)) else None


def earlier_fact(scene: Scene) -> Recall | None:
    """An undisputed fact from a while ago that is still relevant and not on the screen."""
    if (fact := _fact_to_recall(scene)) is None:
        return None
    return Recall(cue=f"{fact.subject} {fact.predicate}", answer=fact.object, sources=fact.sources)


def _fact_to_recall(scene: Scene) -> Fact | None:
    candidates = [entry for entry in scene.facts.entries if _due(entry, scene)]
    if not candidates:
        return None
    terms = scene.signals.terms
    on_screen = terms("\n".join(line.text for line in scene.lines[-RECENT:]))
    for entry in sorted(candidates, key=lambda entry: entry.heard):
        fact = entry.fact
        subject = set(entry.matter.split())
        # In a room with no lesson, an old remark is worth recalling only while its subject is live.
        if not (_in_lesson(entry, scene) or subject <= on_screen):
            continue
        answer = terms(fact.object) - subject - terms(fact.predicate)
        if 2 * len(answer & on_screen) < len(answer):
            return fact
    return None


def _due(entry: Entry, scene: Scene) -> bool:
    fact, age = entry.fact, scene.heard - entry.heard
    if fact.disputed or fact.negated or fact.confidence < 0.7 or not _here(entry, scene):
        return False
    if not (_in_lesson(entry, scene) or " " in entry.matter):
        return False  # One word that comes up again is no sign of a live subject.
    if entry.raised:
        return fact.source is None and age >= REVISIT
    return age >= OFF_SCREEN


def _in_lesson(entry: Entry, scene: Scene) -> bool:
    return entry.fact.source is None or scene.topic is not None


def _here(entry: Entry, scene: Scene) -> bool:
    """A fact from one thread is not repeated in another, whose readers may differ."""
    source = entry.fact.source
    return source is None or source.thread in (None, scene.cue and scene.cue.thread)


def _dispute(scene: Scene) -> Choice | None:
    for earlier, later in scene.facts.disputes(scene.signals):
        live = not later.raised and scene.heard - later.heard < 3 * RECENT
        if live and _here(earlier, scene) and _here(later, scene):
            return Choice(
                first=earlier.fact.sentence,
                second=later.fact.sentence,
                sources=later.fact.sources + earlier.fact.sources,
            )
    return None


def critical_feature(scene: Scene) -> Feature | None:
    """A contradiction, or else the clearest recent claim."""
    if dispute := _dispute(scene):
        return Feature(point=dispute.first, rival=dispute.second, sources=dispute.sources)
    claim = latest_claim(scene)
    return None if claim is None else Feature(point=claim.text, sources=claim.sources)


def two_options(scene: Scene) -> Choice | None:
    """A contradiction, or else two people's differing claims about the same thing."""
    if dispute := _dispute(scene):
        return dispute
    signals, recent = scene.signals, _recent_claims(scene)
    if not recent:
        return None
    for later, earlier in combinations(reversed(_recent_claims(scene, 2 * RECENT)), 2):
        other_person = later in recent and later.line.author != earlier.line.author
        if not (other_person and signals.contests(later.line.text)):
            continue
        first, second = signals.terms(earlier.text), signals.terms(later.text)
        if len(first & second) >= 2 and first - second and second - first:
            return Choice(first=earlier.text, second=later.text, sources=(later.line, earlier.line))
    return None


def drifted_goal(scene: Scene) -> Drift | None:
    """The lesson's topic if the talk has left it, or else a question that nobody took up."""
    if _off_topic(scene):
        return Drift(topic=scene.topic)
    for index in range(len(scene.lines) - RECENT, max(len(scene.lines) - 3 * RECENT, -1), -1):
        line = scene.lines[index]
        if line.asks and line.id not in scene.quoted and (question := _ignored(scene, index)):
            return Drift(question=question, sources=(line,))
    return None


def _off_topic(scene: Scene) -> bool:
    """A topic's few words are not enough to know it by, so its facts and claims count too."""
    recent, earlier = scene.lines[-RECENT:], scene.lines[:-RECENT]
    if scene.topic is None or len(recent) < RECENT or _recent_claims(scene, 2):
        return False
    terms = scene.signals.terms
    name = terms(scene.topic)
    nearby = [fact.sentence for fact in scene.facts]
    nearby += [line.text for line in earlier if terms(line.text) & name]
    said = terms("\n".join(line.text for line in recent))
    return not said & name and len(said & terms("\n".join(nearby))) < 2


def _ignored(scene: Scene, index: int) -> str | None:
    """The question at this position, if it was put to everyone and nobody has touched it."""
    asked, later, signals = scene.lines[index], scene.lines[index + 1 :], scene.signals
    name = asked.author.casefold()
    for line in later:
        # If whoever asked has spoken since, they have moved on or are being helped.
        if line.author == asked.author or line.reply_to == asked.id or name in line.text.casefold():
            return None
    if any(line.text.casefold().startswith(name) for line in scene.lines[:index][-RECENT:]):
        return None  # It was meant for whoever had been talking to them.
    question = signals.open_question(asked.text)
    if question is None or scene.addresses_someone(asked):
        return None
    if not later[0].asks and not scene.addresses_someone(later[0]) and scene.is_help_desk:
        return None  # The next message may be its answer, in other words.
    wanted = signals.terms(question)
    return None if any(wanted & signals.terms(line.text) for line in later) else question
