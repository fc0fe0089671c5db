"""Ranks the chunks of snapshots for a question. An updated index ranks exactly as a rebuilt one does."""
