"""The only code that reads a repository. No secret gets past it, and every skip has a reason."""
