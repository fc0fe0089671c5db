"""Questions to a stored graph. Answering them loads neither the resolver nor a parser."""
