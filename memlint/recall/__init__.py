"""Getting memory back: routing, search and SQL."""
