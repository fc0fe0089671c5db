"""A notice is a code with arguments. Its sentence depends on the interface through which it is read."""

from collections.abc import Iterable
from typing import ClassVar

from msgspec import Struct

from codewhere.notices.actions import ACTIONS
from codewhere.notices.interface import Interface, current_interface

Argument = str | int | float


class Notice(Struct, frozen=True):
    code: str
    arguments: dict[str, Argument] = {}

    def __str__(self) -> str:
        return worded([self])


class Template:
    """A kind of notice. Each `{field}` of its text is an argument, or else one of the `ACTIONS`."""

    by_code: ClassVar[dict[str, "Template"]] = {}

    def __init__(self, code: str, text: str) -> None:
        assert code not in self.by_code, f"two notices have the code {code}"
        self.code, self.text = code, text
        self.by_code[code] = self

    def __call__(self, **arguments: Argument) -> Notice:
        return Notice(self.code, arguments)


class _Fields(dict[str, Argument]):
    def __init__(self, notice: Notice, interface: Interface) -> None:
        super().__init__(notice.arguments)
        self._interface = interface

    def __missing__(self, name: str) -> str:
        """An action's name is capitalised where it begins a sentence."""
        phrase = ACTIONS[name.lower()].phrase(self._interface).format_map(self)
        return phrase[0].upper() + phrase[1:] if name[0].isupper() else phrase


def worded(notices: Iterable[Notice], interface: Interface | None = None) -> str:
    """The notices become sentences, by default for the reader of the current request."""
    interface = interface or current_interface.get()
    sentences = (Template.by_code[each.code].text.format_map(_Fields(each, interface)) for each in notices)
    return " ".join(sentences)
