"""Reads a student's figure, and checks it against what a plot question requires."""
