"""All that `report` shows, gathered from the other packages, with what is private left out."""
