[(comment) (multiline_comment)] @comment
(lambda_literal) @scope

; `refine` reads the keyword: struct, enum, extension, ...
(class_declaration name: (_) @name) @class
(protocol_declaration name: (_) @name) @interface
(typealias_declaration name: (type_identifier) @name) @type
(associatedtype_declaration name: (type_identifier) @name) @type
(function_declaration) @function @name
(protocol_function_declaration) @method @name @abstract
(init_declaration "init" @name) @method
(deinit_declaration "deinit" @name) @method
(subscript_declaration "subscript" @name) @method
(enum_entry name: (simple_identifier) @name) @constant
(property_declaration name: (pattern (simple_identifier) @name)) @property
(protocol_property_declaration name: (pattern (simple_identifier) @name)) @property
(inheritance_specifier (user_type) @supertype)
(typealias_declaration (user_type) @supertype)
