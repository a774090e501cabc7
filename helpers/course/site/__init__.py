"""The lectures as slides and reading pages that need no network."""
