[(comment) (block_comment)] @comment
[(lambda_expression) (block)] @scope

(class_definition name: (_) @name) @class
(object_definition name: (_) @name) @object
(package_object name: (_) @name) @object
(trait_definition name: (_) @name) @trait
(enum_definition name: (_) @name) @enum
(simple_enum_case name: (_) @name) @constant
(full_enum_case name: (_) @name) @class
(type_definition name: (_) @name) @type
(function_definition name: (_) @name) @function
(function_declaration name: (_) @name) @function @abstract
(given_definition name: (_) @name) @constant
(val_definition pattern: (identifier) @name) @variable
(var_definition pattern: (identifier) @name) @variable
(val_declaration name: (_) @name) @variable
(class_parameter ["val" "var"] name: (_) @name) @field
(class_definition "case" (class_parameters (class_parameter name: (_) @name) @field))
(var_declaration name: (_) @name) @variable
(package_clause name: (_) @package)
(extends_clause [(type_identifier) (stable_type_identifier) (generic_type)] @supertype)
(type_definition type: [(type_identifier) (stable_type_identifier) (generic_type)] @supertype)
