(comment) @comment

; `refine` finds the name inside a declarator, and tells prototypes from variables.
(function_definition declarator: (_) @name) @function
(declaration declarator: (_) @name) @variable
(field_declaration declarator: (_) @name) @field
(type_definition declarator: (_) @name) @type
(struct_specifier name: (_) @name body: (_)) @struct
(union_specifier name: (_) @name body: (_)) @struct
(enum_specifier name: (_) @name body: (_)) @enum
(enumerator name: (_) @name) @constant
(preproc_def name: (_) @name value: (_)) @macro
(preproc_function_def name: (_) @name) @macro
(type_definition type: [(type_identifier) @supertype (struct_specifier name: (_) @supertype)])
