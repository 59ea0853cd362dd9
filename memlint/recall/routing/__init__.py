"""Which notes matter now. `router.rank_notes` ranks them, and `declared.decisions_for` answers for one file."""
