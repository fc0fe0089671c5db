((command name: (command_name (word) @call)) (#match? @call "^\\w"))

((command name: (command_name (word) @_name) . argument: (_) @import) (#any-of? @_name "source" "."))

(declaration_command "local" [(variable_name) @local (variable_assignment name: (variable_name) @local)])
(simple_expansion (variable_name) @use)
(expansion (variable_name) @use)
(subscript name: (variable_name) @use)
