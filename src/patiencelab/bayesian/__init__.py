"""Conjugate results and PyMC models. Knows counts, not cards."""
