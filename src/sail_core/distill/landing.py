"""Where cards and connections land among SAIL's moves. This is the morphism's data.

A card either asks or tells, and that fixes its role. A connection lands on an arm of the role of
the card that responds: by a cue in that card if it has one, and otherwise by the link's type.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from sail_core.distill.cues import CUES, cues
from sail_core.distill.miners import Card, Connection
from sail_core.distill.miners.corpus import UNDIRECTED, UNTYPED
from sail_core.theory import AskerArm, DiscourseArm, Role


class Routes(Struct, frozen=True, kw_only=True):
    """How one kind of card reaches one role's arms. Roles and arms are wire names."""

    role: str
    by_cue: tuple[tuple[str, str], ...]
    """Cues with their arms. The first that holds decides."""
    by_type: dict[str, str]
    otherwise: str

    def __post_init__(self) -> None:
        if unknown := {cue for cue, _ in self.by_cue} - set(CUES):
            raise ValueError(f"there is no cue named {min(unknown)!r}")

    def arm(self, found: frozenset[str], link_type: str) -> str:
        return _cued(self.by_cue, found) or self.by_type.get(link_type, self.otherwise)


class Landing(Struct, frozen=True, kw_only=True):
    asking: Routes
    telling: Routes

    def knows(self, link_type: str) -> bool:
        """Whether this type of link was in the corpus, is one of Semble's, or is no type at all."""
        return link_type in (UNTYPED, *UNDIRECTED, *self.asking.by_type, *self.telling.by_type)

    def land(self, card: Card, link_type: str = "") -> tuple[str, str]:
        """The role and arm that a card resembles, as the response in a link of this type."""
        found = cues(card.text)
        routes = self.asking if "asks" in found else self.telling
        return routes.role, routes.arm(found, link_type)


# These readings of cues and of Semble's link types as arms are this project's own.
_ASKING: Mapping[AskerArm, Sequence[str]] = {
    AskerArm.RETRIEVAL_PRACTICE: ("recalls", "SUPPLEMENT"),
    AskerArm.DESIRABLE_DIFFICULTY: ("supposes", "LEADS_TO"),
    AskerArm.METACOGNITIVE_CALIBRATION: ("hedges", "objects", "OPPOSES", "SUPPORTS"),
    AskerArm.GENERATION_EFFECT: ("wonders why", "seeks help", "EXPLAINER", "ADDRESSES"),
}
_TELLING: Mapping[DiscourseArm, Sequence[str]] = {
    DiscourseArm.DIRECTION_MAINTENANCE: ("steers", "recalls", "LEADS_TO", "SUPPLEMENT"),
    DiscourseArm.REDUCTION_IN_DEGREES_OF_FREEDOM: ("advises", "ADDRESSES", "HELPFUL", "EXPLAINER"),
    DiscourseArm.MARKING_CRITICAL_FEATURES: ("objects", "gives a reason", "OPPOSES", "SUPPORTS"),
}


def fit_landing(connections: Iterable[Connection]) -> Landing:
    """A link type with no declared arm takes the one that its cued responses most often show."""
    responses = [(cues(c.exchange[1].text), c.type) for c in connections]
    asking = [response for response in responses if "asks" in response[0]]
    telling = [response for response in responses if "asks" not in response[0]]
    return Landing(
        asking=_routes(Role.ASKER, {arm.value: by for arm, by in _ASKING.items()}, asking),
        telling=_routes(
            Role.DISCOURSE_DRIVER, {arm.value: by for arm, by in _TELLING.items()}, telling
        ),
    )


def _routes(
    role: Role, signs: Mapping[str, Sequence[str]], responses: Sequence[tuple[frozenset[str], str]]
) -> Routes:
    declared = {sign: arm for arm, marks in signs.items() for sign in marks}
    by_cue = tuple((sign, arm) for sign, arm in declared.items() if sign in CUES)
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    overall = Counter(dict.fromkeys(reversed(list(signs)), 0))
    for found, link_type in responses:
        if arm := _cued(by_cue, found):
            votes[link_type][arm] += 1
            overall[arm] += 1
    by_type = {link_type: arms.most_common(1)[0][0] for link_type, arms in votes.items()}
    by_type |= {sign: arm for sign, arm in declared.items() if sign not in CUES}
    [(otherwise, _)] = overall.most_common(1)
    by_type = {link_type: otherwise for _, link_type in responses} | by_type
    return Routes(role=role.value, by_cue=by_cue, by_type=by_type, otherwise=otherwise)


def _cued(by_cue: Iterable[tuple[str, str]], found: frozenset[str]) -> str | None:
    return next((arm for cue, arm in by_cue if cue in found), None)
