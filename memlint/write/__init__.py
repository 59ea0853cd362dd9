"""Changing memory. A verb edits a `Draft`, and `apply` checks and saves it."""
