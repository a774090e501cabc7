"""Small pieces of a class's state, kept as JSON in the gradebook so that they share its transactions and backups."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from sqlalchemy import Connection, NullPool, create_engine, delete, insert, inspect, make_url, select
from sqlalchemy.exc import DatabaseError

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.store.tables import FORMAT, RECORDS, STATE_TABLE

StateKind = Literal[
    "folder",
    "submissions",
    "variants",
    "delivered",
    "editions",
    "released",
    "exemptions",
    "exports",
    "removed",
    "exams",
    "marked exams",
]
PATIENCE_SECONDS = 600
WAITING = "Waiting for the gradebook, which another program has locked…"


@contextmanager
def reading(course: Course) -> Iterator[Connection | None]:
    """Connect to the gradebook without loading nbgrader, which is slow. Yields None if there is no gradebook yet."""
    url = make_url(course.db_url)
    is_file = url.get_backend_name() == "sqlite"
    if is_file and not Path(url.database or "").is_file():
        yield None
        return
    engine = create_engine(url, poolclass=NullPool, connect_args={"timeout": 1} if is_file else {})
    try:
        with engine.connect() as connection:
            if is_file:
                _be_patient(connection)
            yield connection
    except DatabaseError as error:
        raise CourseError(f"The gradebook cannot be used: {error.orig}") from error


def _be_patient(connection: Connection) -> None:
    """Let an SQLite connection wait for a lock, and say so if the gradebook is locked now."""
    try:
        connection.exec_driver_sql("PRAGMA schema_version").close()
    except DatabaseError as error:
        if "locked" not in str(error.orig):
            raise
        print(WAITING, file=sys.stderr, flush=True)
    connection.exec_driver_sql(f"PRAGMA busy_timeout = {1000 * PATIENCE_SECONDS}").close()


def read_state(course: Course, kind: StateKind) -> dict[str, Any]:
    """Return all entries of this kind, by name. Inside a transaction, call `state_in` instead."""
    with reading(course) as connection:
        return state_in(connection, kind) if connection else {}


def state_in(connection: Connection, kind: StateKind) -> dict[str, Any]:
    """Return all entries of this kind, by name."""
    if not inspect(connection).has_table(STATE_TABLE.name):
        return {}
    rows = connection.execute(select(STATE_TABLE.c.name, STATE_TABLE.c.value).filter_by(kind=kind))
    return {row.name: row.value for row in rows}


def write_state(connection: Connection, kind: StateKind, entries: Mapping[str, Any]) -> None:
    """Add or replace these entries. The value None deletes one."""
    for name, value in entries.items():
        connection.execute(delete(STATE_TABLE).filter_by(kind=kind, name=name))
        if value is not None:
            connection.execute(insert(STATE_TABLE), {"kind": kind, "name": name, "value": value})


def format_in(connection: Connection | None) -> int | None:
    """Return the folder's format: 0 if it is older than the number itself, and None if we have stored nothing yet."""
    if connection is None or not inspect(connection).has_table(RECORDS.name):
        return None
    return int(state_in(connection, "folder").get("format", 0))


def require_format(found: int | None) -> None:
    """Refuse a folder of an older or a newer format, and say what to do."""
    if found is not None and found > FORMAT:
        raise CourseError("This class folder was written by a newer pca-course. Install that version to use it.")
    if found is not None and found < FORMAT:
        raise CourseError(
            "This class folder is of an older pca-course. Run `course update`, which backs it up and converts it."
        )
