"""Renders Markdown, maths and templates as safe HTML. The feedback, reports, marking page and site use it."""
