"""A snapshot read as stores, notes, links and freshness; with its config, its cache and safe writes."""
