"""What the resolver must know of Kotlin's own types, besides the prelude."""

from codewhere.syntax.jvm import conversions_in, primitives_in

PRIMITIVES = primitives_in("kotlin", roots=("Any",))
# A whole number's literal takes the type that is expected of it.
CONVERSIONS = conversions_in("kotlin", {"Int": ("Long", "Short", "Byte")})
