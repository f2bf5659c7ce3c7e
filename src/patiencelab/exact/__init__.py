"""Rook polynomials, exact laws and limits."""
