; The grammar reads `1 + weigh()` as a call of the sum, and a subscript as a call too.
((call_expression
   . [(simple_identifier) @call
      (navigation_expression suffix: (navigation_suffix suffix: (simple_identifier) @call))
      (prefix_expression target: (simple_identifier) @call)
      (additive_expression rhs: (simple_identifier) @call)
      (multiplicative_expression rhs: (simple_identifier) @call)]
   (call_suffix . [(value_arguments "(") (lambda_literal)])))
(constructor_expression constructed_type: (user_type (type_identifier) @call))
