"""Resolves what files say about routes and requests, and matches URLs. `route_joining` joins it all."""
