"""Marks that a person gives: rubrics, the marks themselves, and assistants' shares."""
