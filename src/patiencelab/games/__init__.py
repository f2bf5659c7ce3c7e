"""Decks and rules, and a plain readable player for one deal."""
