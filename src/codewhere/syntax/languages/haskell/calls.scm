(apply function: [(variable) @call (qualified id: (variable) @call)])
(infix_id [(variable) @call (qualified id: (variable) @call)])

; Functions that are applied or composed by an operator, and actions in a `do` block.
((infix left_operand: [(variable) @call (qualified id: (variable) @call)] operator: (operator) @_operator)
 (#any-of? @_operator "$" "$!" "." "<$>" "=<<" ">>=" ">=>" "<=<" ">>" "*>" "<*" "<|>"))
((infix operator: (operator) @_operator right_operand: [(variable) @call (qualified id: (variable) @call)])
 (#any-of? @_operator "." "&" "<&>" "<$>" "<*>" ">>=" ">=>" "<=<" ">>" "*>" "<*" "<|>"))
(exp [(variable) @call (qualified id: (variable) @call)])
(bind expression: [(variable) @call (qualified id: (variable) @call)])

(function (infix operator: (infix_id) @declared))

(import) @import @own
(exports [(export) (module_export)] @export) @own

[(name) (constructor)] @use
(qualified id: (variable) @use)
(data_type name: (_) @own)
(newtype name: (_) @own)
(type_synonym name: (_) @own)
(class name: (_) @own)
(data_constructor (_ name: (constructor) @own))
(newtype_constructor name: (_) @own)
