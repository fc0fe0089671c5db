(call target: (dot right: (identifier) @call))
(binary_operator operator: "|>" right: (identifier) @call)
(unary_operator operator: "&" operand: (binary_operator left: (identifier) @call operator: "/"))
((call target: (identifier) @call)
 (#not-match? @call "^def(p|np?|delegate|guardp?|macrop?|module|protocol|impl|struct|exception)?$")
 (#not-match? @call "^(alias|import|require|use|if|unless|case|cond|with|for|try|receive|quote|unquote)$"))

; A module attribute reads as a call, and so does all that a type holds.
(unary_operator operator: "@" operand: (call target: (identifier) @declared))
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @_keyword (arguments) @declared)
  (#any-of? @_keyword "spec" "type" "typep" "opaque" "callback" "macrocallback"))
(call
  target: (identifier) @_keyword
  (arguments . [(call target: (_) @declared) (binary_operator left: (call target: (_) @declared))])
  (#any-of? @_keyword
    "def" "defp" "defdelegate" "defguard" "defguardp" "defmacro" "defmacrop" "defn" "defnp"))

(call
  target: (identifier) @_keyword
  (arguments . [(alias) (dot)])
  (#any-of? @_keyword "alias" "import" "require" "use" "defmodule")) @import
(call
  target: (identifier) @_keyword
  (arguments . [(alias) (dot)] @own)
  (#any-of? @_keyword "alias" "import" "require" "use" "defmodule" "defprotocol"))
((pair key: (keyword) @_option value: (alias) @own) (#match? @_option "^as:"))
(dot right: (alias) @own)

; These are modules, their types, and the attributes that are read.
(alias) @use
(dot right: (alias)) @use
(dot left: (alias) right: (identifier) @use)
(unary_operator operator: "@" operand: (identifier) @use)
