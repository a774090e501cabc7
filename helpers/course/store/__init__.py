"""Opens the gradebook, and keeps in it all that a class folder must remember."""
