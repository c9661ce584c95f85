"""The example turns that a report shows, and what it says of each."""

from collections.abc import Sequence

from sail_core.audit.examples import Example
from sail_core.audit.report import Audit
from sail_core.audit.telling.phrases import SHOWN


def example_groups(audit: Audit) -> list[tuple[str, Sequence[Example]]]:
    """Each heading with its turns. A group with none is left out."""
    disputed = [each for role in audit.roles if role.alarm for each in role.alarm.examples]
    groups = (
        ("Where the bot and the outside judge disagree most", disputed[:SHOWN]),
        ("Turns that went well", audit.good),
        ("Turns that went poorly", audit.poor),
    )
    return [(heading, examples) for heading, examples in groups if examples]


def scoring(example: Example) -> str:
    outside = example.outside_score
    second = "" if outside is None else f" The outside judge gave {100 * outside:.0f}."
    return f"Scored {100 * example.proxy_score:.0f} of 100: {example.reason}.{second}"
