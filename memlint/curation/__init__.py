"""What memory needs and how it is doing: the plan, the status, and the report's data."""
