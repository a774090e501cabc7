"""Finds out why an answer is wrong.

`values` and `functions` try a question's known mistakes on an answer. The generic hints, which no key lists, are in
`relations` (“the square root of the expected value”). `comparison` lays out two results side by side.
"""
