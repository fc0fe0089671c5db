"""Python's commands: those of click, Typer, argparse and Django, and what a script calls when it is run."""

from codewhere.frameworks.code_file import OutlinedFile
from codewhere.frameworks.entry_points import EntryPoints, mark_function
from codewhere.frameworks.rule import Rule

_COMMANDS = EntryPoints(
    started=("command", "group"),
    registered=("callback", "result_callback"),
    methods=dict.fromkeys(("handle", "handle_label", "handle_app_config"), r"\w*Command"),
)
_SCRIPT = r"""if __name__ == ["']__main__["']:\s+(?:raise SystemExit\(|[\w.]*(?:exit|run)\()?(\w+)[()]"""


def outline(file: OutlinedFile) -> None:
    _COMMANDS.outline(file)
    for call in file.calls(["set_defaults"]):
        for value in call.keywords.values():
            mark_function(file, value.name)
    for name, _ in file.matches(_SCRIPT):
        mark_function(file, name)


RULE = Rule(
    outline=outline,
    languages=("python",),
    triggers=("import click", "from click", "typer", ".command", "set_defaults", "Command)", "__main__"),
)
