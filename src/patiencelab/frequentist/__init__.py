"""Intervals, tests, coverage and planning. Knows counts, not cards."""
