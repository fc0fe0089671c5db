"""Write docs/reference.md from the real commands, tools and settings: `python scripts/reference.py`."""

from collections.abc import Iterator
from pathlib import Path

import click
import msgspec

from codewhere.cli.app import codewhere
from codewhere.server import agent, compact, full
from codewhere.server.tool import Tool
from codewhere.settings import PREFIX, Settings

PAGE = Path(__file__).resolve().parent.parent / "docs" / "reference.md"


def row(*cells: object) -> str:
    return "| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |"


def shown(default: object) -> str:
    if default in (None, "", (), msgspec.NODEFAULT):
        return ""
    return f"`{str(default).lower() if isinstance(default, bool) else default}`"


def commands(command: click.Command, parent: click.Context | None = None) -> Iterator[str]:
    context = click.Context(command, parent, command.name, terminal_width=100, **command.context_settings)
    yield from (f"### {context.command_path}", "", "```text", command.get_help(context), "```", "")
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            if (inner := command.get_command(context, name)) and not inner.hidden:
                yield from commands(inner, context)


def tools(offered: list[Tool]) -> Iterator[str]:
    for tool in offered:
        schema = tool.schema()
        effect = {"reads": "Read-only.", "adds": "Changes state.", "deletes": "Destructive."}[tool.effect]
        yield from (f"### {tool.name}", "", f"{tool.description} {effect}", "")
        if schema["properties"]:
            yield from (row("parameter", "type", "default", "meaning"), "|---|---|---|---|")
            for name, field in schema["properties"].items():
                default = "required" if name in schema.get("required", ()) else shown(field.get("default"))
                yield row(f"`{name}`", field["type"], default, field["description"].replace("*", "\\*"))
            yield ""


def settings() -> Iterator[str]:
    yield "Set these in the environment, or in `config.toml` in lower case and without the prefix. The"
    yield "environment wins. The file is in your configuration folder (`~/.config/codewhere` on Linux), or in"
    yield "`CODEWHERE_HOME` if that is set. Nothing in an indexed repository changes a setting."
    yield from ("", row("variable", "default", "meaning"), "|---|---|---|")
    for field in msgspec.structs.fields(Settings):
        meaning = field.type.__metadata__[-1].description
        yield row(f"`{PREFIX}{field.name.upper()}`", shown(field.default), meaning)


def page() -> str:
    lines = ["# Reference", "", "Generated from the program by `python scripts/reference.py`.", ""]
    lines += ["## Commands", "", *commands(codewhere)]
    lines += ["## The full tool set", "", "What `codewhere serve` offers.", "", *tools(full.TOOLS)]
    names = ", ".join(f"`{name}`" for name in agent.NAMES)
    lines += ["## The agent tool set", "", f"`serve --tools agent` offers only these of them: {names}.", ""]
    lines += ["## The compact tool set", "", "With `serve --tools compact`.", "", *tools(compact.TOOLS)]
    return "\n".join([*lines, "## Settings", "", *settings(), ""])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
