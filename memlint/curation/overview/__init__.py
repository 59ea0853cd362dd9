"""All that `report` shows, gathered from the other packages."""
