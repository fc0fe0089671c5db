"""Vue and Nuxt: what a component's template uses, with components that are registered automatically."""

import re

from codewhere.frameworks.code_file import CodeFile
from codewhere.frameworks.rule import Rule
from codewhere.frameworks.templates.components import Component, define_component, pascal_case
from codewhere.frameworks.templates.markup import EndOfElement, Tag, elements
from codewhere.syntax import links

_LOOP = re.compile(rb"(.{1,200}?)\s(?:in|of)\s", re.S)
_SLOTS = ("#", "v-slot", "slot-scope")
_BOUND = (":", "@", "v-")


def read(file: CodeFile) -> None:
    component = Component(file)
    options = _options(file, component)
    component.enter(wildcards=[*options.values(), *_typed_props(file)])
    first_expression = len(file.extractor.expressions)
    for piece in elements(file.source):
        if isinstance(piece, EndOfElement):
            component.leave()
            component.leave()
        elif isinstance(piece, Tag):
            _read_tag(file, component, piece, options.get("components", links.UNKNOWN))
        else:
            component.evaluate(piece)
    _doubt_undeclared(file, first_expression)
    component.finish(_nuxt_name(file.path))


def _options(file: CodeFile, component: Component) -> dict[str, int]:
    """Gives the objects whose members a template sees, if the script exports its options."""
    add, options = file.extractor.add, component.default_export
    if type(made := file.extractor.expressions[options]) is links.Call and made.items:
        options = made.items[0]
    if not options:
        return {}
    tables = {
        name: add(links.Member(options, name)) for name in ("methods", "computed", "props", "components")
    }
    return tables | {name: add(links.Call(add(links.Member(options, name)))) for name in ("data", "setup")}


def _typed_props(file: CodeFile) -> list[int]:
    types = (call.node.child_by_field_name("type_arguments") for call in file.calls(["defineProps"]))
    values = file.extractor.node_values
    return [values[one.id] for listed in types if listed for one in listed.named_children if one.id in values]


def _doubt_undeclared(file: CodeFile, start: int) -> None:
    """A name that the script lacks comes from a mixin or a plugin, and not from a library's globals."""
    extractor = file.extractor
    for number, member in enumerate(extractor.expressions[start:], start):
        if type(member) is links.Member and type(head := extractor.expressions[member.of]) is links.Name:
            is_known = head.name in extractor.scopes[0].bindings or head.name[0].isupper()
            holder = member.of if is_known else extractor.add(links.Indexed(member.of))
            extractor.expressions[number] = links.Member(holder, member.name, member.role)


def _read_tag(file: CodeFile, component: Component, tag: Tag, listed: int) -> None:
    """It enters two blocks: a loop's variables hold in the tag too, and a slot's only inside the element."""
    source, values = file.source, {one.name: one.value for one in tag.attributes if one.value}
    if (span := values.pop("v-for", None)) and (loop := _LOOP.match(source, *span)):
        component.enter_loop(loop[1], (loop.end(), span[1]))
    else:
        component.enter()
    if "." in tag.name:
        component.use_name(tag.name, tag.offset)
    elif "-" in tag.name or tag.name[0].isupper():
        name = pascal_case(tag.name)
        own = listed and file.extractor.add(links.Member(listed, name))
        found = file.extractor.first(own, component.registered(name.removeprefix("Lazy")))
        component.use_name(name, tag.offset, otherwise=found)
    for name, offset, _ in tag.attributes:
        directive = "v" + pascal_case(re.split("[:.]", name)[0][2:])
        if name.startswith("v-") and directive in file.extractor.scopes[0].bindings:
            component.use_name(directive, offset)
    for name, span in values.items():
        if name.startswith(_BOUND) and not name.startswith(_SLOTS):
            component.evaluate(span)
    component.enter(
        b",".join(source[slice(*span)] for name, span in values.items() if name.startswith(_SLOTS))
    )


def _nuxt_name(path: str) -> str:
    """Nuxt calls `components/base/Button.vue` `BaseButton`, and does not repeat what the file's name has."""
    *folders, stem = map(pascal_case, path.rpartition("components/")[2].partition(".")[0].split("/"))
    stem = "" if stem == "Index" else stem
    kept = next(count for count in range(len(folders) + 1) if stem.startswith("".join(folders[count:])))
    return "".join(folders[:kept]) + stem


RULE = Rule(outline=define_component, read=read, languages=("javascript",), paths=r"\.vue$")
