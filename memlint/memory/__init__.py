"""A snapshot read as notes, links, freshness and privacy; and drafts of changes to it."""
