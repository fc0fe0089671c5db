"""The methods that Python calls for operators and built-in functions."""

ARITHMETIC = {
    "+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod", "**": "pow",
    "@": "matmul", "&": "and", "|": "or", "^": "xor", "<<": "lshift", ">>": "rshift",
}  # fmt: skip
UNARY = {"-": "__neg__", "+": "__pos__", "~": "__invert__"}
# Of each tuple, the first method that the value has is called.
COMPARISONS = {
    "==": ("__eq__",), "!=": ("__ne__", "__eq__"), "<": ("__lt__",), "<=": ("__le__",), ">": ("__gt__",),
    ">=": ("__ge__",),
}  # fmt: skip
MEMBERSHIP = ("__contains__", "__iter__")
FUNCTIONS = {
    "str": ("__str__", "__repr__"),
    "bool": ("__bool__", "__len__"),
    **dict.fromkeys(("list", "tuple", "set", "sorted", "enumerate", "sum"), ("__iter__",)),
    **{
        name: (f"__{name}__",)
        for name in (
            "abs",
            "bytes",
            "float",
            "format",
            "hash",
            "int",
            "iter",
            "len",
            "next",
            "repr",
            "reversed",
        )
    },
}
