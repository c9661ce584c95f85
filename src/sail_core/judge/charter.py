"""Decides whether a playbook may use a store, and moves evidence when its arms have changed."""

import secrets

from sail_core.errors import StoreError, UsageError
from sail_core.judge.engine.clock import NEVER
from sail_core.judge.engine.events import Migrated
from sail_core.judge.engine.rules import Rules
from sail_core.judge.playbook.playbook import Playbook
from sail_core.judge.store import Charter, Store
from sail_core.theory import AnyMove, Morphism, wire


def admit(
    store: Store,
    rules: Rules[AnyMove],
    *,
    seed: int | None,
    migrate: Morphism[AnyMove, AnyMove] | None,
) -> int:
    """Bind the store to this playbook, and return the seed to play with."""
    playbook, migration = rules.playbook, None
    name, moves = playbook.theory.name, tuple(map(rules.key, playbook.theory.moves))
    if migrate is not None:
        _require_visible(migrate, playbook)
    with store.transaction(""):
        old = store.charter()
        if old is not None:
            before, after = {key[:2] for key in old.moves}, {key[:2] for key in moves}
            if migrate is not None and (before - after or old.playbook != name):
                migration = _migration(store, old, rules, migrate)
            elif old.playbook != name:
                raise StoreError(
                    f"the store belongs to the playbook {old.playbook!r}, not {name!r}"
                )
            elif before - after and after - before:
                # Arms may come or go, but both at once looks like a renaming.
                raise StoreError(
                    f"the store's playbook {old.playbook!r} has {_names(before - after)} where "
                    f"this one has {_names(after - before)}; pass migrate= to map them"
                )
        if seed is None:
            seed = secrets.randbits(63) if old is None else old.seed
        if (charter := Charter(playbook=name, moves=moves, seed=int(seed))) != old:
            store.put_charter(charter, migration, rules.half_life_seconds)
    return seed


def _require_visible(morphism: Morphism[AnyMove, AnyMove], playbook: Playbook[AnyMove]) -> None:
    """A store shows that it has been migrated only by the names that it no longer has."""
    sources = morphism.source.moves
    moved = {wire(move) for move in sources if wire(morphism(move)) != wire(move)}
    if moved and moved <= set(map(wire, playbook.theory.moves)):
        raise UsageError(f"the playbook still has {_names(moved)}; a migration must retire a name")


def _migration(
    store: Store, old: Charter, rules: Rules[AnyMove], morphism: Morphism[AnyMove, AnyMove]
) -> Migrated:
    playbook = rules.playbook
    images = {wire(move): morphism(move) for move in morphism.source.moves}
    kept = {wire(move) for move in playbook.theory.moves}
    if unknown := {key[:2] for key in old.moves} - images.keys() - kept:
        raise StoreError(f"the migration does not say what became of {_names(unknown)}")
    if strangers := {wire(move) for move in images.values() if move not in playbook.tactics}:
        raise UsageError(f"the migration leads to {_names(strangers)}, which the playbook lacks")
    moves = tuple((key, rules.key(images[key[:2]])) for key in old.moves if key[:2] in images)
    latest = max((event.at for event in store.events()), default=NEVER)
    return Migrated(room="", turn="", at=latest, moves=moves)


def _names(moves: set[tuple[str, str]]) -> str:
    return ", ".join(sorted("/".join(move) for move in moves))
