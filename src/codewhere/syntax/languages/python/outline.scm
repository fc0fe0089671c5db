(comment) @comment
(decorator) @attribute
(expression_statement . (string) @docstring .)

(function_definition name: (identifier) @name) @function
(class_definition name: (identifier) @name) @class
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @type
(assignment left: [(identifier) @name (pattern_list (identifier) @name)]) @variable
(assignment left: (attribute object: (identifier) @_self attribute: (_) @member (#eq? @_self "self")))
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @supertype))
