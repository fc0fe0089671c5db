(call_expression function: [(identifier) @call (field_expression member: (identifier) @call)])

; The grammar reads `!ready` as a type.
(call_expression function: (error_union_type ok: (identifier) @call))

((builtin_function (builtin_identifier) @_name) @import (#eq? @_name "@import"))
(variable_declaration "const" . (identifier) [(identifier) (field_expression) (builtin_function)] .) @renaming

(identifier) @use
(variable_declaration ["const" "var"] . (identifier) @own)
(function_declaration name: (identifier) @own)
(container_field name: (identifier) @own)
(parameter name: (identifier) @own)
