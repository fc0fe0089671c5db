"""A search consists of its request, its ranking and its excerpts."""
