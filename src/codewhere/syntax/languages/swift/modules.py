"""Which module a Swift file belongs to. Its path shows that, as the package manager lays modules out."""

from codewhere.syntax.link_rules import Files, ImportTarget

OWN_MODULE = "<module>"
# An Xcode target may hold any folders, so what no module in sight declares is sought in all but the tests.
EVERYWHERE = "<everywhere>"


def module_space(name: str) -> str:
    return f"module {name}"


def space(path: str, name: str) -> str:
    folders = path.split("/")[:-1]
    tests = [folder for folder in folders if folder.endswith("Tests")]
    if name == EVERYWHERE:
        return "all tests" if tests else ""
    if name != OWN_MODULE:
        return name
    if tests:
        return module_space(tests[-1])
    if "Sources" in folders[:-1]:
        return module_space(folders[folders.index("Sources") + 1])
    return module_space(folders[0] if folders else "")


def locate(files: Files, path: str, specifier: str) -> ImportTarget:
    if files.is_folder(f"Sources/{specifier}"):
        return ImportTarget("space", module_space(specifier))
    return ImportTarget("outside", specifier)
