; Added to C's query.
(template_parameter_list) @attribute
(lambda_expression) @scope

(class_specifier name: (_) @name body: (_)) @class
(namespace_definition name: (_) @name) @namespace
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @type
(base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @supertype)
(alias_declaration type: (type_descriptor type: (_) @supertype))
