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
