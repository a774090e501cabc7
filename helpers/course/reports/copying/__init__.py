"""Finds pairs of submissions that may have been copied."""
