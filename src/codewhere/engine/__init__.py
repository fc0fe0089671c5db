"""The Python API: one method per operation, with typed replies. It knows no MCP, terminal or HTTP."""
