"""One function for each thing that memlint does. None prints, exits or changes directory."""
