"""Hypothesis strategies and law checks for your own playbook. Needs the `testing` extra."""

from sail_core.errors import needs_extra

with needs_extra("testing"):
    from sail_core.testing.checks import check_law, check_model, check_roles_fire, law_tests
    from sail_core.testing.stores import store_tests
    from sail_core.testing.strategies import cases, chats, histories, room_states, thresholds

__all__ = [
    "cases",
    "chats",
    "check_law",
    "check_model",
    "check_roles_fire",
    "histories",
    "law_tests",
    "room_states",
    "store_tests",
    "thresholds",
]
