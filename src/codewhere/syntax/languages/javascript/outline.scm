(field_definition property: (_) @name) @field
(class_heritage [(identifier) (member_expression) (call_expression)] @supertype)
(class_heritage (call_expression arguments: (arguments (identifier) @supertype)))
(assignment_expression left: (member_expression object: (this) property: (_) @member))
