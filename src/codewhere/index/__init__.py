"""Keeps a searchable snapshot of each root. One writer at a time; readers see a whole snapshot."""
