"""Published repositories in Qdrant. `layout` says what is stored, and why updates are safe."""
