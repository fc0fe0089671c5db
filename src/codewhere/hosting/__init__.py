"""What everything served over HTTP shares: the key, the checks and the listener. Knows no MCP."""
