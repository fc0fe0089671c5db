"""What replies and errors tell their reader, as data, with its wording for each interface.

Each area has one module of templates. The engine and the workspace name a command, a flag or a tool only
through these. The package lies below them because the Python API's replies have a worded `hint` too.
"""
