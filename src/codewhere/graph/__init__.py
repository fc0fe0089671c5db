"""The call graph: resolving each file's links, and storing the edges."""
