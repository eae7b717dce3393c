"""The MCP server. Only server.py needs the SDK; a tool is a method with typed parameters."""
