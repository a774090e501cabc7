"""Reads a student's figure, and checks it against what a plot question requires.

`artists` and `reading` turn a matplotlib figure into plain data: a `Drawing` of `Panel`s, which hold `Mark`s.
A key lists `Requirement`s, each with a plot feature from `features`. `examples` tests the drawing against them.
"""
