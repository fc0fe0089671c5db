"""These operations read one file, and find the file that a request names."""
