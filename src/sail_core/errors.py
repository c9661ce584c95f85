"""Every error that sail-core raises on purpose."""

from collections.abc import Iterator
from contextlib import contextmanager


class SailError(Exception):
    """The base of them all. The message is one line that names the cause."""


class UsageError(SailError, ValueError):
    """The calling program passed something that cannot be right."""


class InputError(SailError, ValueError):
    """A file or a record from outside is malformed, or past a stated limit."""


class StoreError(SailError):
    """A store could not be opened, read or written. What it held is unchanged."""


class DamagedRecordError(StoreError):
    """One record in a store cannot be decoded. The rest of the store can still be used."""


class ModelError(SailError):
    """A model could not be loaded, failed, or gave a reply that cannot be used."""


class MissingExtraError(SailError, ImportError):
    """A feature needs packages that the base install leaves out."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap an extra's imports, so that a missing package says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{error.name} is not installed; it comes with sail-core's {extra!r} extra: "
            f'run pip install ".[{extra}]" in a checkout of sail-core'
        ) from error
