"""Bringing a class folder up to the installed course."""
