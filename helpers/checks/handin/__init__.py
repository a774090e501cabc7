"""The last cell of a problem set, which checks that the saved notebook can be handed in."""
