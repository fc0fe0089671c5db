(comment) @comment
(decorator) @attribute
(expression_statement . (string) @docstring .)

(function_definition name: (identifier) @name) @function
(class_definition name: (identifier) @name) @class
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @type

; Matching every assignment would be shorter, but most are locals and each match takes time.
(module (expression_statement (assignment left: [(identifier) @name (pattern_list (identifier) @name)]) @variable))
(class_definition body: (block (expression_statement (assignment left: (identifier) @name) @variable)))
(module [
  (if_statement (block (expression_statement (assignment left: (identifier) @name) @variable)))
  (if_statement (_ (block (expression_statement (assignment left: (identifier) @name) @variable))))
  (try_statement (block (expression_statement (assignment left: (identifier) @name) @variable)))
  (try_statement (_ (block (expression_statement (assignment left: (identifier) @name) @variable))))])
