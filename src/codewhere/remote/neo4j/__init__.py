"""The team's graphs in Neo4j: publishing them, copying them for the graph tools, and free Cypher."""
