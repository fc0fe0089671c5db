[(comment) (documentation_comment)] @comment
(annotation) @attribute
(function_expression) @scope

(class_definition name: (_) @name) @class
(class_definition (mixin_application_class . (identifier) @name)) @class
(mixin_declaration (identifier) @name) @trait
(enum_declaration name: (_) @name) @enum
(extension_declaration name: (_) @name) @extension
(extension_declaration !name "on" . (type_identifier) @name) @extension
(extension_type_declaration name: (_) @name) @struct
(enum_constant name: (_) @name) @constant
(type_alias (type_identifier) @name . [(type_parameters) "=" (formal_parameter_list)]) @type

(function_signature name: (_) @name) @function
(getter_signature name: (_) @name) @property
(setter_signature name: (_) @name) @property
(operator_signature "operator" . _ @name) @method
(constructor_signature (identifier)) @method @name
(constant_constructor_signature (identifier)) @method @name
(factory_constructor_signature (identifier)) @method @name
(redirecting_factory_constructor_signature (identifier)) @method @name

(declaration (static_final_declaration_list (_ . (identifier) @name))) @constant
(declaration (initialized_identifier_list (_ . (identifier) @name))) @field
(program (static_final_declaration_list (_ . (identifier) @name) @constant))
(program (initialized_identifier_list (_ . (identifier) @name) @variable))

; A name in lower case is the prefix of an import.
((superclass (type_identifier) @supertype) (#match? @supertype "^[_$]*[A-Z]"))
((mixins (type_identifier) @supertype) (#match? @supertype "^[_$]*[A-Z]"))
((interfaces (type_identifier) @supertype) (#match? @supertype "^[_$]*[A-Z]"))
