(comment) @comment
[(do_block) (block)] @scope

(class name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)]) @class
(module name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)]) @module
(program (method name: (_) @name) @function)
(method name: (_) @name) @method
(singleton_method object: (constant) @owner name: (_) @name) @method
(singleton_method name: (_) @name) @method
(alias name: (identifier) @name) @method @abstract
(assignment left: (constant) @name) @constant
(assignment left: (class_variable) @name) @field
(call
  method: (identifier) @_call
  arguments: (argument_list (simple_symbol) @name)
  (#any-of? @_call "attr_reader" "attr_writer" "attr_accessor")) @property
(superclass [(constant) (scope_resolution)] @supertype)
(call
  method: (identifier) @_call
  arguments: (argument_list [(constant) (scope_resolution)] @supertype)
  (#any-of? @_call "include" "extend" "prepend"))
