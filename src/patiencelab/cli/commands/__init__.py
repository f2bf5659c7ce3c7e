"""One module per command. Each imports what it computes with only when it runs."""
