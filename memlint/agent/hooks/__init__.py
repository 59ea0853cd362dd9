"""What memlint does at each of Claude Code's hook events. A module is imported only when its event comes."""
