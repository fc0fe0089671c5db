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
