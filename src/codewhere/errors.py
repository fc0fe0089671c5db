"""The one exception that users are meant to see."""


class CodewhereError(Exception):
    """A request that cannot be served: a stable `code`, what is wrong, and the remedy."""

    def __init__(self, code: str, message: str, hint: str) -> None:
        super().__init__(code, message, hint)
        self.code = code
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}"


def require_between(name: str, value: int, least: int, most: int = 2**63) -> None:
    if not least <= value <= most:
        wanted = f"at least {least}" if value < least and most == 2**63 else f"from {least} to {most}"
        raise CodewhereError(
            "bad_argument", f"`{name}` cannot be {str(value)[:40]}.", f"Give a whole number, {wanted}."
        )
