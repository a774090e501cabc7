"""Runs the tests: files in, findings out."""
