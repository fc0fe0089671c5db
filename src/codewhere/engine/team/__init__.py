"""Publishing, published repositories and indexer containers."""
