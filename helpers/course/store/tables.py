"""The tables that `course` keeps beside nbgrader's, which ignores them, and the triggers that fill the history."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Connection,
    DateTime,
    Float,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    delete,
    select,
)
from sqlalchemy.schema import CreateIndex, CreateTable

# Of the whole class folder. Raise it only together with a step in `migrations`.
FORMAT = 3
OWN_TABLES = MetaData()
STATE_TABLE = Table(
    "course_state",
    OWN_TABLES,
    Column("kind", String(32), primary_key=True),
    Column("name", String(512), primary_key=True),
    Column("value", JSON, nullable=False),
)
RECORDS = Table(
    "course_grading",
    OWN_TABLES,
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("record", Text, nullable=False),
)
MARKINGS = Table(
    "course_markings",
    OWN_TABLES,
    Column("grade", String(32), primary_key=True),
    Column("points", Float),
    Column("earned", JSON),
    Column("adjustment", Float, nullable=False),
    Column("who", Text, nullable=False),
    Column("why", Text, nullable=False),
    Column("time", DateTime, nullable=False),
    Column("unseen", JSON, nullable=False, server_default="[]"),
)
# By the gradebook's own id of the cell, which outlasts a change of its grade id.
RUBRICS = Table(
    "course_rubrics",
    OWN_TABLES,
    Column("cell", String(32), primary_key=True),
    Column("items", JSON, nullable=False),
)
SHARES = Table(
    "course_shares",
    OWN_TABLES,
    Column("assignment", String(128), nullable=False, index=True),
    Column("key", String(32), primary_key=True),
    Column("marker", String(128), primary_key=True),
    Column("is_second", Boolean, nullable=False),
    Column("is_withdrawn", Boolean, nullable=False),
    Column("sent", JSON),
    Column("is_set_aside", Boolean, nullable=False),
    Column("time", DateTime),
    Column("merged", JSON),
    Column("replaced", JSON),
    Column("rival", JSON),
)
HISTORY = Table(
    "course_history",
    OWN_TABLES,
    Column("id", Integer, primary_key=True),
    Column("time", DateTime, nullable=False),
    Column("assignment", String(128), nullable=False),
    Column("student", String(128), nullable=False, index=True),
    Column("grade_id", String(128), nullable=False),
    Column("what", String(32), nullable=False),
    Column("before", Text),
    Column("after", Text),
    Column("items", JSON),
    Column("who", Text),
    Column("why", Text),
    # nbgrader's id of the grade or comment that changed.
    Column("row_id", String(32), index=True),
)
WATCHED = {
    "mark": ("grade", "manual_score"),
    "extra credit": ("grade", "extra_credit"),
    "automatic points": ("grade", "auto_score"),
    "comment": ("comment", "manual_comment"),
}
# A trigger names none of nbgrader's other tables: SQLite would then refuse to rebuild those, as nbgrader's upgrades do.
TRIGGER = """
CREATE TRIGGER IF NOT EXISTS course_log_{column} AFTER UPDATE OF {column} ON {table}
WHEN nullif(old.{column}, '') IS NOT nullif(new.{column}, '') BEGIN {first}
  INSERT INTO course_history (time, assignment, student, grade_id, row_id, what, "before", "after")
  SELECT datetime('now'), '', '', '', new.id, '{what}', old.{column}, new.{column} WHERE {condition};
END"""
CONDITIONS = {
    # The first automatic points of a submission change nothing, and would be most of the table.
    "automatic points": """old.auto_score IS NOT NULL
    OR EXISTS (SELECT 1 FROM course_history WHERE row_id = new.id AND what = 'automatic points')""",
    "mark": "new.manual_score IS (SELECT manual_score FROM grade WHERE id = new.id)",  # KEEP_NEWER_MARK let it stand
}
# With extra credit, Formgrader also sends the mark that its page was opened with. This keeps a newer one of ours.
KEEP_NEWER_MARK = """
  UPDATE grade SET manual_score = old.manual_score, needs_manual_grade = old.needs_manual_grade
  WHERE id = new.id AND new.extra_credit IS NOT old.extra_credit
    AND NOT (new.manual_score IS 0 AND new.extra_credit IS 0) -- its button for no credit
    AND old.manual_score = (SELECT points FROM course_markings WHERE grade = new.id)
    AND (new.manual_score IS NULL OR EXISTS (
      SELECT 1 FROM course_history WHERE row_id = new.id AND what = 'mark'
        AND CAST("before" AS REAL) = new.manual_score));"""
# The assignment, student and grade id of each row of one of the watched tables.
ROW_NAMES = """
SELECT watched.id, assignment.name AS assignment, work.student_id AS student, base_cell.name AS grade_id
FROM {table} AS watched, submitted_notebook AS notebook, submitted_assignment AS work, assignment, base_cell
WHERE notebook.id = watched.notebook_id AND work.id = notebook.assignment_id
  AND assignment.id = work.assignment_id AND base_cell.id = watched.cell_id"""


def add_own_tables(connection: Connection) -> None:
    """Create the tables and triggers that are missing."""
    for table in OWN_TABLES.tables.values():
        connection.execute(CreateTable(table, if_not_exists=True))
        for index in table.indexes:
            connection.execute(CreateIndex(index, if_not_exists=True))
    if connection.engine.name == "sqlite":
        for what, (name, column) in WATCHED.items():
            first, condition = KEEP_NEWER_MARK if what == "mark" else "", CONDITIONS.get(what, "1")
            trigger = TRIGGER.format(table=name, column=column, what=what, condition=condition, first=first)
            connection.exec_driver_sql(trigger)


def complete_history(connection: Connection) -> None:
    """Add the assignment, student and grade id to the changes that the triggers have logged since the last call."""
    if not connection.scalar(select(HISTORY.c.id).filter_by(student="").limit(1)):
        return
    for table in ("grade", "comment"):
        names = f"SELECT assignment, student, grade_id FROM ({ROW_NAMES.format(table=table)}) WHERE id = row_id"
        connection.exec_driver_sql(
            f"UPDATE course_history SET (assignment, student, grade_id) = ({names}) "
            f"WHERE student = '' AND EXISTS ({names})"
        )
    connection.execute(delete(HISTORY).filter_by(student=""))  # Another program has deleted their work.
