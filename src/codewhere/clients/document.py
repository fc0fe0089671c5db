"""Another program's configuration file, in JSON or TOML. An edit changes no other setting."""

from pathlib import Path
from typing import Any

from codewhere.clients import jsonc, toml
from codewhere.clients.text_file import TextFile


def syntax_of(path: Path) -> Any:
    return toml if path.suffix == ".toml" else jsonc


class ConfigFile(TextFile):
    """Methods raise `OSError` or `ValueError`, and then the file is as it was."""

    def __init__(self, path: Path, project: Path | None = None) -> None:
        super().__init__(path, project)
        self._syntax = syntax_of(path)
        self._first_text = self.text
        self.data = self._syntax.parse(self.text)
        if not isinstance(self.data, dict):
            raise ValueError("it is not an object")

    @property
    def has_comments(self) -> bool:
        """Whether it has what strict JSON forbids: comments or trailing commas."""
        return self._syntax is jsonc and not jsonc.is_plain(self.text)

    @property
    def has_lost_comments(self) -> bool:
        return bool(self._syntax.count_comments(self.text) < self._syntax.count_comments(self._first_text))

    def put(self, keys: list[str], value: Any) -> None:
        table = self._table(keys[:-1])
        if table.get(keys[-1]) != value:
            table[keys[-1]] = value
            self._accept(self._syntax.put(self.text, keys, value))

    def remove(self, keys: list[str]) -> None:
        del self._table(keys[:-1])[keys[-1]]
        text = self._syntax.remove(self.text, keys)
        if self.data.get(keys[0]) == {} and keys[0] not in self._syntax.parse(text):
            del self.data[keys[0]]  # In TOML, a table that was only implied goes with its last member.
        self._accept(text)

    def remove_if_empty(self, key: str) -> None:
        """A section that holds a comment stays."""
        if self.data.get(key) == {}:
            count = self._syntax.count_comments
            if count(self._syntax.remove(self.text, [key])) == count(self.text):
                self.remove([key])

    def _table(self, keys: list[str]) -> dict[str, Any]:
        table: dict[str, Any] = self.data
        for key in keys:
            table = table.setdefault(key, {})
        return table

    def _accept(self, text: str) -> None:
        if repr(_sorted(self._syntax.parse(text))) != repr(_sorted(self.data)):  # Only repr finds NaN equal.
            raise ValueError("the edit would have changed other settings")
        self.text = text


def _sorted(value: Any) -> Any:
    return sorted((key, _sorted(item)) for key, item in value.items()) if isinstance(value, dict) else value
