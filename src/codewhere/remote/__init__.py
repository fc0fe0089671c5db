"""Qdrant, Neo4j and Docker. Each needs its extra, and is imported only when it is used."""
