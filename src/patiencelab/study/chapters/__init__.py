"""One module per chapter: a `run` function, and `Options` if the chapter has any."""
