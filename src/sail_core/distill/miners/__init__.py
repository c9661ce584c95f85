"""Miners turn files into cards and links. They know nothing of roles, arms or moves."""

from sail_core.distill.miners.chat import mine_chat
from sail_core.distill.miners.corpus import Connection, Corpus
from sail_core.distill.miners.records import Card, Link, Skipped
from sail_core.distill.miners.sources import mine

__all__ = ["Card", "Connection", "Corpus", "Link", "Skipped", "mine", "mine_chat"]
