((command name: (command_name (word) @call)) (#match? @call "^\\w"))
