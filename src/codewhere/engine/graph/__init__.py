"""The operations on the call graph."""
