"""nbgrader_config.py names this class, so that a release made by Formgrader's button is stamped too."""

from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter

from helpers.course.assignment.manifest import stamp


class StampingExporter(NotebookExporter):
    def from_notebook_node(self, nb: nbformat.NotebookNode, resources: Any = None, **options: Any) -> tuple[Any, Any]:
        text, resources = super().from_notebook_node(nb, resources, **options)
        return f"{nbformat.writes(stamp(nbformat.reads(text, as_version=4)))}\n", resources
