(comment) @comment
[(do_block) (block)] @scope

(class name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)]) @class
(module name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)]) @module
(program (method name: (_) @name) @function)
(method name: (_) @name) @method
(singleton_method object: (constant) @owner name: (_) @name) @method
(singleton_method name: (_) @name) @method
(alias name: [(identifier) (simple_symbol) (setter) (operator)] @name) @method @abstract
(call
  method: (identifier) @_call
  arguments: (argument_list . (simple_symbol) @name)
  (#any-of? @_call "alias_method" "define_method")) @method
(call
  method: (identifier) @_call
  arguments: (argument_list (_) (simple_symbol) @name)
  (#eq? @_call "def_delegators")) @method
(call
  method: (identifier) @_call
  arguments: (argument_list (_) (simple_symbol) @name .)
  (#eq? @_call "def_delegator")) @method
(assignment
  left: (constant) @name
  right: (call receiver: (constant) @_maker method: (identifier) @_call)
  (#any-of? @_maker "Class" "Struct" "Data")
  (#any-of? @_call "new" "define")) @class
(assignment
  left: (constant)
  right: (call receiver: (constant) @_maker arguments: (argument_list (simple_symbol) @name @property))
  (#any-of? @_maker "Struct" "Data"))
(assignment left: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)]) @constant
(operator_assignment left: (constant) @name) @constant
(assignment left: (instance_variable) @member)
(assignment left: (class_variable) @name) @field
(call
  method: (identifier) @_call
  arguments: (argument_list (simple_symbol) @name)
  (#any-of? @_call "attr" "attr_reader" "attr_writer" "attr_accessor")) @property
(superclass [(constant) (scope_resolution)] @supertype)
(call
  method: (identifier) @_call
  arguments: (argument_list [(constant) (scope_resolution)] @supertype)
  (#any-of? @_call "include" "extend" "prepend"))
