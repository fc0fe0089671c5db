"""One search: its request, its ranking and its excerpts."""
