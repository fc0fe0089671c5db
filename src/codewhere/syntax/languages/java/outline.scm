[(line_comment) (block_comment)] @comment
[(lambda_expression) (static_initializer)] @scope

(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(enum_constant name: (_) @name) @constant
(method_declaration name: (_) @name !body) @method @abstract
(method_declaration name: (_) @name) @method
(annotation_type_element_declaration name: (_) @name) @method @abstract
(constructor_declaration name: (_) @name) @method
(compact_constructor_declaration name: (_) @name) @method
(field_declaration declarator: (variable_declarator name: (_) @name)) @variable
(record_declaration parameters: (_ (formal_parameter name: (_) @name) @field))
(constant_declaration declarator: (variable_declarator name: (_) @name)) @constant
(package_declaration [(identifier) (scoped_identifier)] @package)
(superclass (_) @supertype)
(super_interfaces (type_list (_) @supertype))
(extends_interfaces (type_list (_) @supertype))
