"""The page for a class's own games."""
