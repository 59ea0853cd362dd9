"""Results as text, JSON, SARIF and annotations. Whatever a user wrote stays text in each."""
