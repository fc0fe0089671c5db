(call method: [(identifier) (constant)] @call)
((call receiver: [(constant) @call (scope_resolution name: (_) @call)] method: (identifier) @_new)
 (#eq? @_new "new"))

; A bare name is a call unless it is a variable, and alone on its line it is hardly that.
(body_statement (identifier) @call)
(then (identifier) @call)
(else (identifier) @call)
