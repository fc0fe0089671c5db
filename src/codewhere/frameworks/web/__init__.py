"""Readers of routes and requests. A framework's rule gives one of them its vocabulary."""
