"""Repositories, their snapshots and graphs, and the work that keeps them current. It knows no operation."""
