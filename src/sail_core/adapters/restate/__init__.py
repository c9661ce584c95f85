"""The judge's step function on Restate, for a bot that runs on more than one machine."""

from sail_core.errors import needs_extra

with needs_extra("restate"):
    from sail_core.adapters.restate.client import RestateJudge, connect
    from sail_core.adapters.restate.worker import worker

__all__ = ["RestateJudge", "connect", "worker"]
