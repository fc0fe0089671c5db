"""Local-first code search and a call graph."""

__version__ = "0.1.0"
