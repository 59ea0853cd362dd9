"""memlint inside an agent: the hooks that its host calls, and the MCP server."""
