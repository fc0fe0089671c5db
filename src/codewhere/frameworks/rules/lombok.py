"""Lombok: the accessors, builders, constructors and loggers that its annotations generate."""

from collections.abc import Iterator
from typing import NamedTuple

from codewhere.frameworks.calls import Call
from codewhere.frameworks.code_file import CodeFile, OutlinedFile
from codewhere.frameworks.inflection import capitalised, singularize
from codewhere.frameworks.java_classes import Declared, JavaClass, member_symbols
from codewhere.frameworks.rule import Rule
from codewhere.syntax import links
from codewhere.syntax.links import FUNCTION, QUALIFIES, UNKNOWN, Reference

_LOGGERS = {
    "Slf4j": "org.slf4j.Logger",
    "XSlf4j": "org.slf4j.ext.XLogger",
    "Log": "java.util.logging.Logger",
    "Log4j": "org.apache.log4j.Logger",
    "Log4j2": "org.apache.logging.log4j.Logger",
    "CommonsLog": "org.apache.commons.logging.Log",
    "JBossLog": "org.jboss.logging.Logger",
    "Flogger": "com.google.common.flogger.FluentLogger",
}
# Each accessor's own annotation comes first, and then those of a class that imply it.
_ACCESSORS = {"get": ("Getter", "Data", "Value"), "set": ("Setter", "Data"), "with": ("With",)}
_BUILDERS = ("Builder", "SuperBuilder")
_CONSTRUCTORS = ("NoArgsConstructor", "RequiredArgsConstructor", "AllArgsConstructor", "Data", "Value")
_ANNOTATIONS = (*_LOGGERS, *_BUILDERS, *_CONSTRUCTORS, "Getter", "Setter", "With")
_CONSTRUCTOR = "<init>"
_INHERITED_BUILDER = "<builder>"  # A subclass's builder finds that of its base under this name.


class _Accessor(NamedTuple):
    name: str
    verb: str
    field: Declared
    is_chained: bool


class _Builder(NamedTuple):
    origin: Declared  # It is the class, or one of its constructors or methods.
    annotation: Call
    class_name: str
    starts: list[str]
    finish: str


def outline(file: OutlinedFile) -> None:
    for declared in Declared.classes(file.calls(_ANNOTATIONS)):
        if not (owner := declared.defined):
            continue
        known = member_symbols(file, owner)
        for name, verb, field, _ in _accessors(declared):
            if name != field.name and field.name in known:
                returned = {"get": field.type_name, "set": "void", "with": declared.name}[verb]
                taken = "" if verb == "get" else f"{field.type_name} {field.name}"
                file.define(name, "method", known[field.name], f"{returned} {name}({taken})")
        for name, kind, annotation in _class_members(declared):
            if name not in known:
                known[name] = file.define_member(name, kind, owner, annotation)


def read(file: CodeFile) -> None:
    for declared in Declared.classes(file.calls(_ANNOTATIONS)):
        if not declared.defined or not (owner := JavaClass.of(file, declared.defined)):
            continue
        keys = {name: file.key(one) for name, one in member_symbols(file, declared.defined).items()}
        for accessor in _accessors(declared):
            _add_accessor(file, owner, accessor, keys.get(accessor.name, 0))
        for name, _, fields in _constructors(declared):
            values = [owner.field(field.name).value for field in fields]
            owner.add_method(name, values, owner.instance, keys.get(name, 0))
        for builder in _builders(declared):
            _add_builder(file, owner, declared, builder, keys)
        for logger in filter(None, map(_LOGGERS.get, declared.annotations)):
            package, _, name = logger.rpartition(".")
            named = file.extractor.add(links.Member(file.extractor.add(links.Space(package)), name))
            owner.add_field("log", file.extractor.instance(named), keys["log"])


def _option(annotation: Call | None, name: str) -> str:
    value = annotation.keywords.get(name) if annotation else None
    return (value.text if value.string is None else value.string) if value else ""


def _accessors(declared: Declared) -> Iterator[_Accessor]:
    written = {(method.name.lower(), len(method.parameters)) for method in declared.methods}
    for field in declared.fields:
        style = field.annotations.get("Accessors") or declared.annotations.get("Accessors")
        is_fluent = _option(style, "fluent") == "true"
        is_chained = _option(style, "chain") == "true" or (is_fluent and not _option(style, "chain"))
        for verb in filter(lambda verb: _generates(declared, field, verb), _ACCESSORS):
            name = field.name if is_fluent and verb != "with" else _accessor_name(field, verb)
            if (name.lower(), int(verb != "get")) not in written:
                yield _Accessor(name, verb, field, is_chained or verb == "with")


def _generates(declared: Declared, field: Declared, verb: str) -> bool:
    names = _ACCESSORS[verb]
    inherited = () if field.has("static") else filter(None, map(declared.annotations.get, names))
    annotation = field.annotations.get(names[0]) or next(iter(inherited), None)
    if not annotation or (verb == "set" and field.has("final")):
        return False
    level = annotation.argument(0, "value")
    return not level or level.name != "NONE"


def _accessor_name(field: Declared, verb: str) -> str:
    if field.type_name != "boolean":
        return verb + capitalised(field.name)
    stem = field.name[2:] if field.name[:2] == "is" and field.name[2:3].isupper() else field.name
    return ("is" if verb == "get" else verb) + capitalised(stem)


def _add_accessor(file: CodeFile, owner: JavaClass, accessor: _Accessor, key: int) -> None:
    field, extractor = owner.field(accessor.field.name), file.extractor
    if accessor.verb == "get":
        owner.add_method(accessor.name, (), field.value, key)
    else:
        owner.add_method(
            accessor.name, (field.value,), owner.instance if accessor.is_chained else UNKNOWN, key
        )
    used = extractor.add(links.Member(owner.instance, accessor.field.name, links.VALUE))
    line = accessor.field.name_node.start_point[0] + 1
    extractor.references[Reference(QUALIFIES, used, line, key, accessor.verb != "get")] = None


def _class_members(declared: Declared) -> Iterator[tuple[str, str, Call]]:
    """Yields the name and the kind of each member that comes from no one field, with its annotation."""
    for name, annotation in declared.annotations.items():
        if name in _LOGGERS:
            yield "log", "field", annotation
    for name, annotation, _ in _constructors(declared):
        if name != _CONSTRUCTOR:
            yield name, "method", annotation
    for builder in _builders(declared):
        yield builder.class_name, "class", builder.annotation
        for name in (*builder.starts, builder.finish):
            yield name, "method", builder.annotation


def _constructors(declared: Declared) -> Iterator[tuple[str, Call, list[Declared]]]:
    """Yields each constructor, or the static method that stands for it, with the fields that it takes."""
    every = _settable(declared)
    required = [one for one in every if one.has("final") or "NonNull" in one.annotations]
    for name, fields in zip(_CONSTRUCTORS, ([], required, every, required, every), strict=True):
        if annotation := declared.annotations.get(name):
            static = _option(annotation, "staticName") or _option(annotation, "staticConstructor")
            yield static or _CONSTRUCTOR, annotation, fields


def _settable(declared: Declared) -> list[Declared]:
    return [
        one
        for one in declared.fields
        if not one.has("static")
        and not (one.has("final") and one.is_initialised and "Default" not in one.annotations)
    ]


def _builders(declared: Declared) -> Iterator[_Builder]:
    for origin in (declared, *declared.methods):
        for annotation in filter(None, map(origin.annotations.get, _BUILDERS)):
            built = origin.type_name.partition("<")[0] or declared.name
            starts = [_option(annotation, "builderMethodName") or "builder"]
            starts += ["toBuilder"] * (_option(annotation, "toBuilder") == "true")
            class_name = _option(annotation, "builderClassName") or f"{built}Builder"
            yield _Builder(
                origin, annotation, class_name, starts, _option(annotation, "buildMethodName") or "build"
            )


def _add_builder(
    file: CodeFile, owner: JavaClass, declared: Declared, builder: _Builder, keys: dict[str, int]
) -> None:
    """A call that sets a value leads to the field of that name, or else to the builder."""
    extractor, inner = file.extractor, owner.inner_class(builder.class_name, keys[builder.class_name])
    if builder.origin is declared:
        sources, result = _settable(declared), owner.instance
        values = [owner.field(one.name).value for one in sources]
    else:
        parameters, result = owner.signature(builder.origin)
        sources, values = builder.origin.parameters, list(parameters)
    prefix = _option(builder.annotation, "setterPrefix")
    for source, value in zip(sources, values, strict=False):
        key = owner.field(source.name).symbol or inner.scope.symbol
        setters = [(source.name, [value])]
        if singular := source.annotations.get("Singular"):
            given = singular.argument(0, "value")
            name = (given and given.string) or singularize(source.name)
            setters.append((name, [UNKNOWN] * (1 + ("Map<" in source.type_name))))
            inner.add_method(f"clear{capitalised(source.name)}", (), inner.self_type, key)
        for name, taken in setters:
            inner.add_method(prefix + capitalised(name) if prefix else name, taken, inner.self_type, key)
    inner.add_method(builder.finish, (), result, keys[builder.finish])
    for name in builder.starts:
        owner.add_method(name, (), inner.instance, keys[name])
    if builder.annotation.name == "SuperBuilder":
        owner.add_method(_INHERITED_BUILDER, (), inner.instance)
        for base in owner.scope.bases[:1] if declared.node.child_by_field_name("superclass") else ():
            method = extractor.add(links.Member(extractor.instance(base), _INHERITED_BUILDER, FUNCTION))
            inner.scope.bases += (extractor.add(links.TypeOf(extractor.add(links.Call(method)))),)


RULE = Rule(outline=outline, read=read, languages=("java",), triggers=("lombok",))
