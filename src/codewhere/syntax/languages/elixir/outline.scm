(comment) @comment
(anonymous_function) @scope

; Every declaration is a call, and `refine` finds the name in its head.
(call
  target: (identifier) @_keyword
  (arguments . (_) @name)
  (#any-of? @_keyword
    "def" "defp" "defdelegate" "defguard" "defguardp" "defmacro" "defmacrop" "defn" "defnp")) @function @clause
(call
  target: (identifier) @_keyword
  (arguments . (alias) @name)
  (#any-of? @_keyword "defmodule" "defprotocol" "defimpl")) @module

(unary_operator
  operator: "@"
  operand: (call target: (identifier) @_keyword (arguments [(string) (sigil)] @docstring))
  (#any-of? @_keyword "doc" "moduledoc" "typedoc"))
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @_keyword)
  (#any-of? @_keyword "doc" "typedoc" "spec" "impl" "deprecated")) @attribute
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @_keyword (arguments . (_) @name))
  (#any-of? @_keyword "type" "typep" "opaque")) @type
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @_keyword (arguments . (_) @name))
  (#any-of? @_keyword "callback" "macrocallback")) @prototype
(unary_operator operator: "@" operand: (call target: (identifier) @name)) @constant
(call target: (identifier) @_keyword (arguments . (alias) @supertype) (#eq? @_keyword "use"))
