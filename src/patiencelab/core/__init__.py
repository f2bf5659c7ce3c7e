"""Errors, and the reading and formatting of numbers."""
