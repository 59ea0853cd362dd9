"""Changing memory without losing any of it: the write verbs, and the plan that suggests them."""
