"""Read-only Cypher over a copy of the graph in Ladybug."""
