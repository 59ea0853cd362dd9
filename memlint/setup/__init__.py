"""Setting memlint up in a repository, checking that set-up, and taking it out again."""
