"""Takes an LMS download into submitted/."""
