"""Reads a student's figure, and checks it against what a plot question requires.

`artists` turns a matplotlib figure into plain data, from which `reading` makes a `Drawing`.
A key lists `Requirement`s, each with a plot feature from `features`. `examples` tests the drawing against them.
"""
