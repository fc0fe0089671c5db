(comment) @comment
(func_literal) @scope

(function_declaration name: (_) @name) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: [
    (type_identifier) @owner
    (generic_type type: (_) @owner)
    (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])]))
  name: (_) @name) @method
(method_elem name: (_) @name) @method @abstract
(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(field_declaration (field_identifier) @name) @field
(const_spec (identifier) @name) @constant
(var_spec (identifier) @name) @variable
(package_clause (package_identifier) @package)
(field_declaration !name type: (_) @supertype)
(interface_type (type_elem . (_) @supertype .))
(type_spec type: [(type_identifier) (qualified_type) (generic_type)] @supertype)
(type_alias type: [(type_identifier) (qualified_type) (generic_type)] @supertype)
