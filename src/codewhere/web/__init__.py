"""The web page: its files, and the JSON routes that it calls. Knows no MCP."""
