"""A query with keywords, or a whole report, is read in several ways, and a small model fuses the readings."""
