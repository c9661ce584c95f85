"""Building on what somebody else said."""

from sail_core.rewards.text.content import terms


def uptake_score(earlier: str, reply: str) -> float:
    """How far the reply takes up the earlier message, from 0 to 1."""
    offered = terms(earlier)
    return len(offered & terms(reply)) / len(offered) if offered else 0.0


def has_uptake(earlier: str, reply: str) -> bool:
    """Whether the reply takes up the earlier message."""
    return uptake_score(earlier, reply) >= 0.15 and not is_echo(earlier, reply)


def is_echo(earlier: str, reply: str) -> bool:
    """Whether the reply is the earlier message pasted back."""
    offered, said = terms(earlier), terms(reply)
    return bool(said) and said <= offered and len(said) >= 0.7 * len(offered)
