[(line_comment) (block_comment)] @comment
[(lambda_literal) (anonymous_initializer) (anonymous_function)] @scope

(class_declaration "interface" name: (_) @name) @interface
(class_declaration name: (_) @name (enum_class_body)) @enum
(class_declaration name: (_) @name) @class
(object_declaration name: (_) @name) @object
(companion_object name: (_) @name) @object
(enum_entry (identifier) @name) @constant
(type_alias type: (_) @name) @type
(function_declaration name: (_) @name (function_body) @body) @function
(function_declaration name: (_) @name) @function @abstract
(secondary_constructor "constructor" @name) @method
(class_parameter ["val" "var"] (identifier) @name) @property
(source_file (property_declaration (variable_declaration (identifier) @name)) @variable)
(property_declaration (variable_declaration (identifier) @name)) @property
(package_header (qualified_identifier) @package)
(delegation_specifier [(user_type) @supertype (_ (user_type) @supertype)])
(type_alias (user_type) @supertype)
