(comment) @comment
[(test_declaration) (comptime_declaration)] @scope

(function_declaration name: (_) @name !body) @prototype
(function_declaration name: (_) @name) @function
(variable_declaration "const" . (identifier) @name [(struct_declaration) (union_declaration) (opaque_declaration)]) @struct
(variable_declaration "const" . (identifier) @name [(enum_declaration) (error_set_declaration)]) @enum
(variable_declaration "const" . (identifier) @name) @constant
(variable_declaration "var" . (identifier) @name) @variable
(container_field name: (_) @name) @field
