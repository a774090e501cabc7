"""Brings nbgrader_config.py up to date. The file is the instructor's, so only our own lines change."""

import re

from helpers.course.files import write_whole
from helpers.course.folder import CONFIG_FILE, Course
from helpers.course.migrations.sources import OWN_PLOT_QUESTIONS
from helpers.course.new_class import seed_setting
from helpers.course.shipped import template
from helpers.questions.key_files import KEY_NAMES

PLUGINS = "helpers.course.nbgrader_plugins"
MOVED = re.compile(r"helpers\.course\.(?:student\.exporter|pages\.exporter|grading\.hooks|lms\.exchange)\b")
HOOK = re.compile(r"^c\.Autograde\.pre_convert_hook = .helpers\.course\.grading\.hooks\.prepare.*\n?", re.MULTILINE)
NBGRADER_IGNORES = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback"]


def are_older(course: Course) -> bool:
    return bool(MOVED.search((course.root / CONFIG_FILE).read_text(encoding="utf-8")))


def convert(course: Course) -> None:
    """Rename our plug-ins, and add the settings and the lines of .gitignore that a new class has."""
    if (ignores := course.root / ".gitignore").is_file():
        have = ignores.read_bytes().splitlines()
        missing = [line for line in (template() / ignores.name).read_bytes().splitlines() if line not in have]
        write_whole(ignores, b"\n".join([*have, *missing, b""]))
    path, config = course.root / CONFIG_FILE, course.config
    text = MOVED.sub(PLUGINS, HOOK.sub("", path.read_text(encoding="utf-8")))
    if not config.Course.get("seed"):
        text += seed_setting()
    ignored = config.CourseDirectory.get("ignore", NBGRADER_IGNORES)
    if keys := [name for name in (*KEY_NAMES, OWN_PLOT_QUESTIONS) if name not in ignored]:
        text += f"\n# nbgrader must never copy a key.\nc.CourseDirectory.ignore = {[*ignored, *keys]}\n"
    if "collect" not in config.ExchangeFactory:
        text += f'\nc.ExchangeFactory.collect = "{PLUGINS}.CollectWithoutLinks"\n'
    if "plugin_class" not in config.ExportApp:
        text += f'\nc.ExportApp.plugin_class = "{PLUGINS}.CourseExportPlugin"\n'
    write_whole(path, text, mode=path.stat().st_mode & 0o777)
