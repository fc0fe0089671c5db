(function_call name: [
  (identifier) @call
  (dot_index_expression field: (identifier) @call)
  (method_index_expression method: (identifier) @call)])

((function_call name: (identifier) @_name arguments: (arguments . (string) .)) @import (#eq? @_name "require"))
(chunk (return_statement (expression_list . (_) @export)))

(variable_declaration (assignment_statement (variable_list (identifier) @local)))
(variable_declaration (variable_list (identifier) @local))
(function_declaration "local" name: (identifier) @local)
(parameters (identifier) @local)
(for_generic_clause (variable_list (identifier) @local))
(for_numeric_clause name: (identifier) @local)

(identifier) @use
(function_declaration name: (_) @own)
(field name: (identifier) @own)
(variable_declaration (assignment_statement (variable_list) @own))
