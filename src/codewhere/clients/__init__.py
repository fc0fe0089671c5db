"""Sets agents and editors up to use the server. The only code that writes outside the data folder."""
