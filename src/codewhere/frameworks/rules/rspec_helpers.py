"""RSpec's `let` and `subject`, which define methods for a group of examples and the groups inside it."""

from collections.abc import Iterator

from codewhere.frameworks.calls import Call
from codewhere.frameworks.code_file import CodeFile, FileView, OutlinedFile
from codewhere.frameworks.ruby_classes import RubyClass
from codewhere.frameworks.rule import Rule
from codewhere.syntax.facts import SymbolRole


def _helpers(file: FileView) -> Iterator[tuple[Call, str]]:
    for call in file.calls(("let", "let!", "subject")):
        name = call.arguments[0].string if call.arguments else call.name
        if name and not call.receiver and call.node.child_by_field_name("block"):
            yield call, name


def outline(file: OutlinedFile) -> None:
    for call, name in _helpers(file):
        role = SymbolRole.FIXTURE | SymbolRole.SET_UP if call.name == "let!" else SymbolRole.FIXTURE
        file.mark(file.define(name, "function", call), role)


def read(file: CodeFile) -> None:
    for call, name in _helpers(file):
        if group := RubyClass.around(file, call):
            for method in {name, "subject" if call.name == "subject" else name}:
                group.add_method(method, group.block_result(call), call.defined)
    for call in file.calls(("describe",)):
        group, described = RubyClass.inside(file, call), call.argument(0)
        if group and described and described.name[:1].isupper():
            group.add_method("described_class", described.expression)
            group.add_method("subject", group.instance_of(described.expression))


RULE = Rule(outline=outline, read=read, languages=("ruby",), triggers=("describe", "shared_"))
