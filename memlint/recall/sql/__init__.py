"""Read-only SQL over memory. A query runs in a database of its own, in memory, that holds only what it may see."""
