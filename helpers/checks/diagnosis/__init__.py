"""Finds out why an answer is wrong."""
