"""Matches the people of a download, a sheet or a group file to the class's students."""
