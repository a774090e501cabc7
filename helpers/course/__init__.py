"""For instructors: the `course` command."""

import sys

# nbformat imports jsonschema, which spends two seconds on this optional grammar of addresses. No notebook needs it.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
