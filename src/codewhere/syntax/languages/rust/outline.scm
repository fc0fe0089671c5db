[(line_comment) (block_comment)] @comment
(attribute_item) @attribute

(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function @abstract
(struct_item name: (_) @name) @struct
(union_item name: (_) @name) @struct
(enum_item name: (_) @name) @enum
(enum_variant name: (_) @name) @constant
(field_declaration name: (_) @name) @field
(trait_item name: (_) @name) @trait
(type_item name: (_) @name) @type
(associated_type name: (_) @name) @type
(impl_item type: (_) @name) @impl
(mod_item name: (_) @name body: (_)) @module
(const_item name: (_) @name) @constant
(static_item name: (_) @name) @variable
(macro_definition name: (_) @name) @macro
(impl_item trait: (_) @supertype)
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @supertype))
(type_item type: [(type_identifier) (scoped_type_identifier) (generic_type)] @supertype)
