; Added to C's query.
(block_literal) @scope

(class_interface "@interface" . (identifier) @name "(") @extension
(class_interface "@interface" . (identifier) @name) @class
(class_implementation "@implementation" . (identifier) @name) @impl
(protocol_declaration "@protocol" . (identifier) @name) @interface
(class_interface superclass: (_) @supertype)
(class_interface (parameterized_arguments (type_name) @supertype))
(protocol_reference_list (identifier) @supertype)

; A method is named by the first part of its selector.
(method_definition ["-" "+"] . (method_type)? . (identifier) @name (compound_statement) @body) @method
(method_declaration ["-" "+"] . (method_type)? . (identifier) @name) @prototype
(property_declaration (struct_declaration (struct_declarator . (_) @name))) @property
(instance_variable (struct_declaration (struct_declarator . (_) @name))) @field
