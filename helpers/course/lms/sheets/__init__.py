"""Reads an LMS's grade sheet, and writes the file that it imports."""
