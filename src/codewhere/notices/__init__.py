"""What replies and errors tell their reader, as data, with its wording for each interface.

There is one module of templates for each area. This is the only package below the interfaces that names a
command, a flag or a tool. It lies below the engine because the Python API's replies have a worded `hint` too.
"""
