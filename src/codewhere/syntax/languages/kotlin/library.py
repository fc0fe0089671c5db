"""What the resolver must know of Kotlin's own types, besides the prelude."""

ROOT = "java.lang.Object"  # `Any` has Java's name, so that it suits the overloads of both languages.

_JAVA_NAMES = {
    "Byte": ("byte", "java.lang.Byte"),
    "Short": ("short", "java.lang.Short"),
    "Int": ("int", "java.lang.Integer"),
    "Long": ("long", "java.lang.Long"),
    "Float": ("float", "java.lang.Float"),
    "Double": ("double", "java.lang.Double"),
    "Char": ("char", "java.lang.Character"),
    "Boolean": ("boolean", "java.lang.Boolean"),
    "Unit": (),
}
PRIMITIVES = {name: f"kotlin.{name}" for name in _JAVA_NAMES} | {"Any": ROOT}

CONVERSIONS: dict[str, tuple[str, ...]] = {}
for _name, _java_names in _JAVA_NAMES.items():
    _own = PRIMITIVES[_name]
    # A whole number's literal takes the type that is expected of it.
    _literal = ("kotlin.Long", "long", "kotlin.Short", "kotlin.Byte") if _name == "Int" else ()
    CONVERSIONS[_own] = (*_java_names, *_literal, "Number", "Comparable")
    CONVERSIONS.update((_java, (_own, *CONVERSIONS[_own])) for _java in _java_names)
CONVERSIONS["kotlin.String"] = (
    "java.lang.String", "kotlin.CharSequence", "java.lang.CharSequence", "Comparable",
)  # fmt: skip
CONVERSIONS["java.lang.String"] = ("kotlin.String", *CONVERSIONS["kotlin.String"])
