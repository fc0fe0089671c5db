"""The MCP server. It parses arguments, calls the engine and renders; only this package imports the SDK."""
