"""Paper exams: printing their versions and keys, and taking their marks."""
