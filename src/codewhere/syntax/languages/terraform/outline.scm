(comment) @comment

((block (identifier) @_keyword . (string_lit (template_literal) @name) . (block_start) @body) @variable
  (#eq? @_keyword "variable"))
((block (identifier) @_keyword . (string_lit (template_literal) @name) . (block_start) @body) @property
  (#eq? @_keyword "output"))
((block (identifier) @_keyword (body (attribute . (identifier) @name) @variable))
  (#eq? @_keyword "locals"))

; A resource belongs to its type, so that it is found as code spells it: `aws_s3_bucket.logs`.
(config_file (body
  (block (string_lit (template_literal) @owner) . (string_lit (template_literal) @name) . (block_start) @body) @object))
(config_file (body
  (block (identifier) . (string_lit (template_literal) @name) . (block_start) @body) @object))
