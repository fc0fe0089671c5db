"""Templates have no grammar here. `frameworks/templates/` writes their links."""

from posixpath import splitext

from codewhere.syntax.extractor import FactExtractor
from codewhere.syntax.link_rules import Files, ImportTarget, LinkRules, ModuleRules


def locate(files: Files, path: str, specifier: str) -> ImportTarget | None:
    """The specifier is the ending of the file that has the same name beside the template."""
    sibling = splitext(path)[0] + specifier
    return ImportTarget("path", sibling) if files.exists(sibling) else None


RULES = LinkRules("javascript", FactExtractor, modules=ModuleRules(locate=locate), family_varies=True)
