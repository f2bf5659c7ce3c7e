"""One module per chapter: a `sections` function over that chapter's result."""
