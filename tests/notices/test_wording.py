"""Every notice can be worded for every reader, and names only what that reader has."""

import ast
import pkgutil
import re
import shlex
from importlib import import_module
from pathlib import Path
from string import Formatter

import click
import pytest

import codewhere.notices
from codewhere.cli.app import codewhere as program
from codewhere.notices.actions import ACTIONS
from codewhere.notices.base import Template, worded
from codewhere.notices.interface import COMMAND_LINE, PAGE, PYTHON, Interface
from codewhere.server import agent, compact, full

SOURCE = Path(codewhere.__file__).parent
TOOLS = {tool.name for tool in full.TOOLS + compact.TOOLS}
TOOL = re.compile(rf"\b(?:{'|'.join(TOOLS)})\b")
INTERFACES = {
    "python": PYTHON,
    "command line": COMMAND_LINE,
    "page": PAGE,
    "full": Interface("mcp", {tool.name for tool in full.TOOLS}),
    "agent": Interface("mcp", {tool.name for tool in agent.TOOLS}),
    "compact": Interface("mcp", {tool.name for tool in compact.TOOLS}),
    **{f"only {tool}": Interface("mcp", {tool}) for tool in sorted(TOOLS)},
}
NAMED_TEMPLATES = [
    (name, value)
    for module in pkgutil.iter_modules(codewhere.notices.__path__)
    for name, value in vars(import_module(f"codewhere.notices.{module.name}")).items()
    if isinstance(value, Template)
]


def arguments_of(text):
    """These are the fields that a caller must give, including those of the actions in the text."""
    found = set()
    for field in {field for _, field, _, _ in Formatter().parse(text) if field}:
        if action := ACTIONS.get(field.lower()):
            found |= arguments_of(
                " ".join([action.command, action.page, action.python, *action.tools.values()])
            )
        else:
            found.add(field)
    return found


def sentences(interface):
    for template in Template.by_code.values():
        yield worded([template(**dict.fromkeys(arguments_of(template.text), 7))], interface)


def nodes(*folders):
    for path in (path for folder in folders for path in (SOURCE / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            yield path.relative_to(SOURCE).as_posix(), node


@pytest.mark.parametrize("interface", INTERFACES.values(), ids=INTERFACES)
def test_no_reader_is_told_of_a_tool_that_it_lacks(interface):
    assert [text for text in sentences(interface) if set(TOOL.findall(text)) - set(interface.tools)] == []


def test_each_action_is_used_and_its_tools_exist():
    texts = " ".join(template.text for template in Template.by_code.values()).lower()
    assert [name for name in ACTIONS if f"{{{name}}}" not in texts] == []
    assert {tool for action in ACTIONS.values() for tool in action.tools} <= TOOLS


def test_each_command_that_is_advised_exists_with_its_flags():
    texts = " ".join(text for interface in INTERFACES.values() for text in sentences(interface))
    advised = set(re.findall(r"`codewhere ([^`]+)`", texts))
    assert "index --force" in advised
    for line in advised:
        command, words = program, shlex.split(line)
        while isinstance(command, click.Group):
            command = command.commands[words.pop(0)]
        flags = {flag for parameter in command.params for flag in parameter.opts}
        assert {word for word in words if word.startswith("-")} <= flags, line


def test_each_notice_is_made_with_the_arguments_that_its_wording_needs():
    needs = {}
    for name, template in NAMED_TEMPLATES:
        needs.setdefault(name, []).append(arguments_of(template.text))
    unused = set(needs)
    for path, node in nodes(""):
        if isinstance(node, ast.Attribute | ast.Name) and isinstance(node.ctx, ast.Load):
            unused.discard(getattr(node, "attr", None) or node.id)
        elif isinstance(node, ast.Call) and (name := ast.unparse(node.func).rpartition(".")[2]) in needs:
            given = {keyword.arg for keyword in node.keywords}
            is_complete = None in given or any(needed <= given for needed in needs[name])
            assert is_complete and given.isdisjoint(ACTIONS), f"{path}:{node.lineno}"
    assert not unused


def test_the_engine_and_the_workspace_name_no_tool_command_or_flag():
    named = re.compile(rf"{TOOL.pattern}|\bcodewhere (?:{'|'.join(program.commands)})\b|(?<![\w-])--[a-z]")
    assert [
        f"{path}:{node.lineno}"
        for path, node in nodes("engine", "workspace")
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and named.search(node.value)
    ] == []
