"""What a line of shell would do, read with tree-sitter's Bash grammar. Nothing here runs it."""
