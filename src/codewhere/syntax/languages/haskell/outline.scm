[(comment) (haddock)] @comment
(pragma) @attribute

; A signature and the equations after it are one symbol.
(declarations (signature name: (_) @name) @function @clause)
(class_declarations (signature name: (_) @name) @function @clause @abstract)
(instance_declarations (signature name: (_) @name) @function @clause)
(declarations (bind name: (_) @name) @function)
(class_declarations (bind name: (_) @name) @function)
(instance_declarations (bind name: (_) @name) @function)
(function name: (_) @name) @function @clause
(function (infix operator: [(operator) @name (infix_id (variable) @name)])) @function @clause

(data_type name: (_) @name) @type
(newtype name: (_) @name) @type
(type_synonym name: (_) @name) @type
(type_family name: (_) @name) @type
(data_family name: (_) @name) @type
(class name: (_) @name) @class
(instance name: (_) @name) @impl
(field name: (field_name) @name) @field
