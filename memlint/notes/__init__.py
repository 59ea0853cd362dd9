"""One file at a time: bytes to a parsed document, and edits that keep every other byte."""
