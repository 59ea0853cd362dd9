"""Memory as an MCP server, for any agent."""
