"""The one exception that users are meant to see."""

from codewhere.notices.base import Notice, worded
from codewhere.notices.interface import COMMAND_LINE


class CodewhereError(Exception):
    """A request that cannot be served: a stable `code`, what is wrong, and the remedy.

    A remedy that depends on the interface is given as a notice.
    """

    def __init__(self, code: str, message: str, hint: str | Notice) -> None:
        super().__init__(code, message, hint)
        self.code = code
        self.message = message
        self.remedy = hint

    @property
    def hint(self) -> str:
        return str(self.remedy)

    def __str__(self) -> str:
        """This text may be logged or stored for any reader, so it names a command and never a tool."""
        remedy = self.remedy if isinstance(self.remedy, str) else worded([self.remedy], COMMAND_LINE)
        return f"{self.message} {remedy}"


def require_between(name: str, value: int, least: int, most: int = 2**63) -> None:
    if not least <= value <= most:
        wanted = f"at least {least}" if value < least and most == 2**63 else f"from {least} to {most}"
        raise CodewhereError(
            "bad_argument", f"`{name}` cannot be {str(value)[:40]}.", f"Give a whole number, {wanted}."
        )
