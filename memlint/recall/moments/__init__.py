"""Which notes apply at the moment of action: before a command or an edit, or after a failure.

This runs at every tool call, so it asks only the text index. Memory itself is read when there is something to show.
"""
