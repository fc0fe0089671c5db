"""What a language tells the resolver: its module rules and its traits."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol, TypeVar

from codewhere.syntax.languages import FOLDERS

if TYPE_CHECKING:
    from codewhere.syntax.extractor import FactExtractor
    from codewhere.syntax.outline import ParsedFile

Result = TypeVar("Result")


class Files(Protocol):
    """The indexed files, by relative paths with `/`. What is asked is recorded, so ask nothing else."""

    root_name: str  # of the indexed folder itself

    def exists(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def named(self, name: str) -> Sequence[str]:
        """The paths of all files with this name, in order."""

    def text(self, path: str) -> str:
        """A manifest's text, or "" if there is no such file."""

    def cached(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        """`function(files, *arguments)`, computed once. The function must not call itself this way."""


class ImportTarget(NamedTuple):
    """Where an import leads: a file or folder by its path, a shared space, or a library by its name."""

    kind: Literal["path", "space", "outside"]
    name: str


@dataclass(frozen=True, eq=False)
class LinkRules:
    family: str  # languages of one family can call each other
    extractor: "type[FactExtractor]"

    # From the files, the importing file's path and the specifier. None if it cannot be told.
    locate: Callable[[Files, str, str], ImportTarget | None] = lambda files, path, specifier: None
    # The path of the module that a name stands for inside the module at a path.
    submodule: Callable[[Files, str, str], str | None] = lambda files, path, name: None
    # A space's full name, from a file's path and what its text calls the space.
    space: Callable[[str, str], str] = lambda path, name: name
    closed_spaces: bool = False  # no library adds to a space, so what one lacks is not external
    # Given where a call has one target in each build. Of several, only that in the usual build is certain.
    in_usual_build: Callable[[Files, str], bool] | None = None
    default_exports: Collection[str] = ()  # the members that, of a library, are the library itself
    separator: str = "."  # in the names of external targets
    member_separator: str = ""  # between a library's class and its member, if that is another one
    ignores_case: bool = False  # of spaces, and of types and functions, which are then bound in lower case

    # A file under `languages/` that declares library types whose results matter, such as lists.
    prelude: str = ""
    stubbed: Collection[str] = ()  # the libraries whose members the prelude declares by their bare names
    builtins: Collection[str] = ()  # other names that need no declaration

    # Where a class's members are visible by their bare names: in its methods too, or in its body alone.
    bare_members: Literal["methods", "body", "nowhere"] = "nowhere"
    # Of a space, a file sees only its own part and those of the wildcards of its `exports`, transitively.
    includes: bool = False
    overloads: bool = False  # methods with one name add up along the bases, and arguments choose among them
    # Where arguments choose strictly: all that each of the library's final types converts to, best first.
    conversions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    primitives: Collection[str] = ()  # those of them whose arrays convert to no other array
    root_type: str = ""  # which every value is
    converter: str = ""  # the member of a class that makes it from values of other types
    classes_are_values: bool = False  # then `Apply` takes values, so that a list can hold classes
    calls_construct: bool = False  # calling a library's capitalised name gives an instance of it

    # Our extensions may add to a library's types, and what a type lacks is not put down to a library's base.
    traits: bool = False
    # Where types satisfy interfaces unsaid: the space in which each binds one of its methods' names to
    # itself. A type asks which it satisfies by an IMPLEMENTS reference to its own `Definition`.
    interfaces: str = ""
    library_interfaces: Collection[str] = ()  # a call through one of these may reach our methods too

    # The methods that the language calls unseen.
    constructor: str = ""
    call: str = ""  # when an instance is called
    indexing: str = ""
    iteration: tuple[str, ...] = ()  # each on the result of the last, to get an element
    forwarding: str = ""  # to get the value that has the members which a smart pointer lacks

    def extract(self, parsed: "ParsedFile") -> bytes:
        """The file's `Links`, encoded."""
        return self.extractor(parsed).encode(self.bare_members)

    def folded(self, name: str) -> str:
        return name.lower() if self.ignores_case else name


@cache
def link_rules(language: str) -> LinkRules | None:
    """`RULES` of the language's `links.py`, or calls by name if it has a `calls.scm`."""
    if not language.isidentifier():
        return None
    if (FOLDERS / language / "links.py").is_file():
        rules: LinkRules = import_module(f"{__package__}.languages.{language}.links").RULES
        return rules
    if (FOLDERS / language / "calls.scm").is_file():
        from codewhere.syntax.calls_by_name import calls_by_name

        return LinkRules(language, calls_by_name(language))
    return None
