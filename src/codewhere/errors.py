"""The one exception that users are meant to see."""

from codewhere.notices.base import Notice, worded


class CodewhereError(Exception):
    """A request that cannot be served: a stable `code`, what is wrong, and the remedy.

    A remedy that depends on the interface is given as a notice.
    """

    def __init__(self, code: str, message: str, hint: str | Notice) -> None:
        super().__init__(code, message, hint)
        self.code = code
        self.message = message
        self.notices = [hint] if isinstance(hint, Notice) else []
        self.hint = worded([hint]) if isinstance(hint, Notice) else hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}"


def require_between(name: str, value: int, least: int, most: int = 2**63) -> None:
    if not least <= value <= most:
        wanted = f"at least {least}" if value < least and most == 2**63 else f"from {least} to {most}"
        raise CodewhereError(
            "bad_argument", f"`{name}` cannot be {str(value)[:40]}.", f"Give a whole number, {wanted}."
        )
