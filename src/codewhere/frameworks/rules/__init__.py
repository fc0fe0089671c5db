"""Every module here is found by its place, and has one `RULE`."""
