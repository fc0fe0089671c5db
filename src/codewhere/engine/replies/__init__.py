"""What the engine answers. `msgspec.to_builtins` turns each reply into the JSON of every interface."""
