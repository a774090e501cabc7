"""For instructors: the kinds of question, and right and wrong implementations for keys to use."""
