"""What memlint does at each of a host's events. A module is imported only when its event comes."""
