"""The signs that a language, a framework or reflection reaches a definition which no code names."""

import re

# Runtimes and common libraries call these, or find a type by its ending.
CALLED_NAME = re.compile(
    r"_+|__\w+|_?[mM]ain|init|(lambda_)?handler|(pytest|process)_\w+|(Unm|M)arshal\w*|ServeHTTP|RoundTrip"
    r"|\w+(Controller|Middleware|Policy|Seeder|Filter|Hub|ViewComponent)|Startup|Program|serialVersionUID"
    r"|operator\W.*|~\w+"
)
CALLED_MEMBER = re.compile(
    r"to(JSON|String)|valueOf|(read|write)(Object|Resolve|Replace)|(Go|To)String|Get(Async)?Enumerator"
    r"|GetAwaiter|\w+Callback|(Invoke|Dispose)Async|Configure\w*|[oO]n[A-Z_]\w*|ng[A-Z]\w*"
    r"|(Read|Write)(From|To|At|Header)|LogValue|ShouldSerialize\w+|_\w+_"
)
# Serializers and templates reach these by the name of the property.
ACCESSOR = re.compile(r"(?:get|set|is)([A-Z]\w*)")
# A tool reads whatever these files define.
READ_BY_TOOLS = re.compile(
    r"(^|[/_.-])(settings|conf|urls|wsgi|asgi|stories|alembic|migrate|noxfile|fabfile|magefile)(\.\w+$|/)"
    r"|\.config\.\w+$|(^|/)(\+?(page|layout|server)(\.server)?|route|middleware|instrumentation)\.[jt]sx?$"
)
# A framework loads the files of these folders by their paths.
LOADED_BY_PATH = re.compile(
    r"(^|/)(pages|routes|layouts|api|functions|plugins?|commands|hooks|middleware|tasks|jobs|listeners)/",
    re.I,
)
# A framework takes the default exports of this folder's files by their paths.
DEFAULT_LOADED_BY_PATH = re.compile(r"(^|/)app/")
# What such a block declares is merged into a definition made elsewhere.
AMBIENT = re.compile(r"^declare (global|module|namespace)\b", re.M)
# It begins a decorator, an annotation, an attribute or a directive.
ANNOTATION = re.compile(r"\s*(@|#?\[|//(export|go:)|__attribute__)")
# Strings like "handle_" + kind begin or end a name that is put together at run time.
NAME_START = re.compile(r"""["'`:]([A-Za-z_]\w+)(?:["'`]\s*[+.]|[{%]|[$#]\{)""")
NAME_END = re.compile(r"""(?:[+.]\s*["'`]|\}|%s)(\w{3,})["'`]""")
REFLECTION = re.compile(
    r"getattr\(self\b|globals\(\)|\bthis\[|\$this->[${]|MethodByName|[gG]et(Declared)?Method"
)
