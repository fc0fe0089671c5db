"""Installed packages as roots of their own: adding, searching and crossing into them."""
