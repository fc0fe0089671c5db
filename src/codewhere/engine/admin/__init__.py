"""Indexing on request, status, health, watching and vector files."""
