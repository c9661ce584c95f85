"""Tells a SQLite file from any other, without putting a live store at risk."""

import sqlite3
from contextlib import closing
from os import PathLike
from pathlib import Path


def is_database(path: str | PathLike[str]) -> bool:
    """Whether `path` is a SQLite database, sound or not.

    Never read the file's header to find out. On POSIX, closing any descriptor of a file drops all
    of the process's locks on it, and another process may then delete the live journal.
    """
    path = Path(path)
    if not path.is_file() or not path.stat().st_size:
        return False
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as db:
            db.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        return error.sqlite_errorcode != sqlite3.SQLITE_NOTADB
    return True
