"""Marking written answers by rubric: on a served page, or in files shared with assistants."""
