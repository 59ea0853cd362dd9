"""Ranked search over notes, sources, past sessions and the activity log."""
