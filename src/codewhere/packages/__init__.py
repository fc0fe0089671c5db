"""Finds the packages that a project has installed, from manifests alone. Nothing is ever run."""
