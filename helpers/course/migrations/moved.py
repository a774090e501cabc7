"""Where the modules and names that a key of format 2 could import are now."""

MODULES: dict[str, str] = {}
NAMES: dict[str, str] = {}
