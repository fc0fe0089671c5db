(call_expression function: (identifier) @call)
(generic_function function: (identifier) @call)
(infix_expression operator: (identifier) @call)
(instance_expression [(type_identifier) @call (generic_type type: (type_identifier) @call)])

; A method with no parameters is called without brackets.
(field_expression field: (identifier) @call)
