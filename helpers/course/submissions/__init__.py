"""The files handed in: recognising and rebuilding a notebook."""
