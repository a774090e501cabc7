"""Builds release/ from source/."""
