"""Turns results into figures and HTML. Computes no statistics."""
