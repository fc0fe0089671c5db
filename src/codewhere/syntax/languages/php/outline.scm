(comment) @comment
[(anonymous_function) (arrow_function)] @scope

(namespace_definition name: (_) @name body: (_)) @namespace
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum
(enum_case name: (_) @name) @constant
(function_definition name: (_) @name) @function
(method_declaration name: (_) @name !body) @method @abstract
(method_declaration name: (_) @name) @method
(const_declaration (const_element . (name) @name)) @constant
(property_declaration (property_element (variable_name (name) @name))) @property
(program (expression_statement (assignment_expression left: (variable_name (name) @name)) @variable))
(function_call_expression
  function: (name) @_call
  arguments: (arguments . (argument (_ (string_content) @name)))
  (#eq? @_call "define")) @constant
(namespace_definition name: (_) @package !body)
(base_clause [(name) (qualified_name)] @supertype)
(class_interface_clause [(name) (qualified_name)] @supertype)
(use_declaration [(name) (qualified_name)] @supertype)
(property_promotion_parameter name: (variable_name (name) @member))
