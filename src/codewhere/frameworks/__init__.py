"""What frameworks mean by calls and decorators. Each framework is one file in `rules/`."""
