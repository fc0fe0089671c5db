(call_expression . (identifier) @call)
(call_expression . (navigation_expression (identifier) @call .))
(infix_expression . (_) . (identifier) @call)
(constructor_invocation (user_type (identifier) @call .))
(constructor_invocation (user_type (identifier) @call . (type_arguments)))
(callable_reference (identifier) @call .)

; The grammar reads `!ready()` as a call of `!ready`, and `pull<Tray>(top)` as two comparisons.
(call_expression . (unary_expression argument: (identifier) @call))
(binary_expression
  left: (binary_expression left: [(identifier) @call (navigation_expression (identifier) @call .)] "<")
  ">"
  right: (parenthesized_expression))
