(call_expression function: [(identifier) @call (field_expression member: (identifier) @call)])

; The grammar reads `!ready` as a type.
(call_expression function: (error_union_type ok: (identifier) @call))
