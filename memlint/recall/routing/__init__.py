"""Which notes matter now. `router.route` ranks them, and `declared.decisions_for` answers for one file."""
