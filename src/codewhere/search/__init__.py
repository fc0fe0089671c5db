"""This package ranks chunks for a question. An updated index ranks exactly as a rebuilt one does."""
