"""What the resolver must know of Java's own types, besides the prelude."""

from codewhere.syntax.nominal import by_name

IMPLICIT = by_name({
    "java.lang": """
        AbstractMethodError Appendable ArithmeticException ArrayIndexOutOfBoundsException AssertionError
        AutoCloseable Boolean Byte Character ClassCastException ClassLoader ClassNotFoundException
        CloneNotSupportedException Cloneable Comparable Deprecated Double Error Exception Float
        FunctionalInterface IllegalAccessException IllegalArgumentException IllegalStateException
        IndexOutOfBoundsException InstantiationException Integer InterruptedException Long Math Module
        NoSuchFieldException NoSuchMethodException NullPointerException Number NumberFormatException Object
        Override Package Process ProcessBuilder Readable Record ReflectiveOperationException Runnable Runtime
        RuntimeException SafeVarargs SecurityException Short StackTraceElement StrictMath StringBuffer
        StringIndexOutOfBoundsException SuppressWarnings Thread ThreadGroup Throwable
        UnsupportedOperationException Void
    """
})  # fmt: skip

STUBBED = frozenset((
    "java.lang", "java.util", "java.util.concurrent", "java.util.concurrent.atomic", "java.util.function",
    "java.util.stream",
))  # fmt: skip

_COMMON = ("java.lang.Comparable", "java.io.Serializable")
_NUMBER = ("java.lang.Number", *_COMMON)
WIDER = {
    "byte": ("short", "int", "long", "float", "double"),
    "short": ("int", "long", "float", "double"),
    "char": ("int", "long", "float", "double"),
    "int": ("long", "float", "double"),
    "long": ("float", "double"),
    "float": ("double",),
    "double": (),
    "boolean": (),
}

CONVERSIONS: dict[str, tuple[str, ...]] = {
    "java.lang.String": ("java.lang.CharSequence", *_COMMON),
    "Array": ("java.lang.Cloneable", "java.io.Serializable"),
}
for _name, _wider in WIDER.items():
    _box = "java.lang." + {"int": "Integer", "char": "Character"}.get(_name, _name.title())
    _bases = _COMMON if _name in ("char", "boolean") else _NUMBER
    CONVERSIONS[_name] = (*_wider, _box, *_bases)
    CONVERSIONS[_box] = (*_bases, "java.lang.Object", _name, *_wider)  # Unboxing is the last resort.
