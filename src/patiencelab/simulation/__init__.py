"""Compiled players, random streams, shuffles and runs."""
