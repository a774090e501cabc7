"""Turns the lectures into slides and reading pages that need no network.

`publish` is the entry point. `lecture` reads a notebook as blocks, `slides` groups them, and `build` makes the files.
"""
