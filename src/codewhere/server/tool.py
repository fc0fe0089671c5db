"""A tool is a plain function of the engine. Its signature gives the schema and checks the arguments."""

import inspect
from collections.abc import Callable, Mapping
from types import NoneType, UnionType
from typing import Any, Literal, get_args

import msgspec

from codewhere.errors import CodewhereError

Effect = Literal["reads", "adds", "deletes"]

_JSON_TYPES = {str: "string", int: "integer", bool: "boolean", list[str]: "array"}


class Tool:
    """Parameters after the engine are `Annotated[type, description]`, and optional if they have a default."""

    def __init__(self, function: Callable[..., object], effect: Effect = "reads") -> None:
        self.name = function.__name__
        self.description = " ".join(str(function.__doc__).split())
        self.effect = effect
        self.function = function
        self._parameters = dict(list(inspect.signature(function).parameters.items())[1:])

    def schema(self) -> dict[str, Any]:
        """Each property has one plain type, because strict clients reject anything else."""
        properties = {}
        for name, parameter in self._parameters.items():
            properties[name] = {
                "type": _JSON_TYPES[_plain_type(parameter)],
                "description": get_args(parameter.annotation)[1],
            }
            if properties[name]["type"] == "array":
                properties[name]["items"] = {"type": "string"}
            if parameter.default not in (parameter.empty, None, ""):
                properties[name]["default"] = parameter.default
        required = {"required": self._required()} if self._required() else {}
        return {"type": "object", "properties": properties, **required}

    def takes(self, parameter: str) -> bool:
        return parameter in self._parameters

    def checked(self, arguments: Mapping[str, object]) -> dict[str, object]:
        """Models send null for "not given", and numbers as text; both are taken as meant."""
        given = {name: value for name, value in arguments.items() if value is not None}
        usage = f"{self.name} takes: {', '.join(self._parameters) or 'nothing'}."
        for name in given.keys() - self._parameters.keys():
            raise CodewhereError("bad_argument", f"There is no parameter {name[:60]!r}.", usage)
        for name in self._required() - given.keys():
            raise CodewhereError("bad_argument", f"`{name}` is missing.", usage)
        return {name: self._converted(name, value) for name, value in given.items()}

    def _required(self) -> list[str]:
        return [name for name, parameter in self._parameters.items() if parameter.default is parameter.empty]

    def _converted(self, name: str, value: object) -> object:
        wanted = _plain_type(self._parameters[name])
        if wanted == list[str] and isinstance(value, str):
            return [value]
        try:
            return msgspec.convert(value, wanted, strict=False)
        except msgspec.ValidationError:
            raise CodewhereError(
                "bad_argument",
                f"`{name}` cannot be {repr(value)[:60]}.",
                f"Give a value of type {_JSON_TYPES[wanted]}.",
            ) from None


def _plain_type(parameter: inspect.Parameter) -> type:
    declared = get_args(parameter.annotation)[0]
    members = get_args(declared) if isinstance(declared, UnionType) else ()
    plain: type = next((member for member in members if member is not NoneType), declared)
    return plain
