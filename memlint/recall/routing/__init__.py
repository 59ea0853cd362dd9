"""Which notes matter for the work at hand. `router.rank_notes` ranks them."""
