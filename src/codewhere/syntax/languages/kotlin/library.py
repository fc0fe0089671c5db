"""What the resolver must know of Kotlin's own types, besides the prelude."""

from codewhere.syntax.jvm import conversions_in, primitives_in

KOTLIN_CLASS, JAVA_CLASS = "kotlin.reflect.KClass", "java.lang.Class"

PRIMITIVES = primitives_in("kotlin", roots=("Any",))
# A whole number's literal takes the type that is expected of it.
CONVERSIONS = conversions_in("kotlin", {"Int": ("Long", "Short", "Byte")})
# A type that needs no import, or that a wildcard brings, has its bare name.
CONVERSIONS[KOTLIN_CLASS] = ("KClass", "kotlin.reflect.KClassifier")
CONVERSIONS[JAVA_CLASS] = ("Class", "java.lang.reflect.Type", "Type")
