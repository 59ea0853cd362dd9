"""The user's own copy of past sessions, which outlives the host's. It is data, and no cache."""
