"""Repositories are published to Qdrant here. `layout` says what is stored, and why updates are safe."""
