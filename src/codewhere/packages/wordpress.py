"""WordPress plugins and themes, known by their headers as WordPress itself knows them."""

import os
import re
from collections.abc import Iterator

from codewhere.files.manifests import entries, subfolder, text
from codewhere.packages.package import Package, ProjectFolder, Wanted

HEADER_CHARACTERS = 8192


def plugins(project: ProjectFolder, wanted: Wanted) -> Iterator[Package]:
    for kind in ("plugins", "mu-plugins"):
        for folder, name, is_folder in _candidates(project, kind, wanted):
            place = os.path.join(folder, name) if is_folder else folder
            files = sorted(entries(place), key=lambda file: file != f"{name}.php") if is_folder else [name]
            for file in (file for file in files if file.endswith(".php")):
                head = text(place, file)[:HEADER_CHARACTERS]
                # A must-use file is loaded with or without a header.
                is_loaded = kind == "mu-plugins" and not is_folder and name != "index.php"
                if is_loaded or _header(head, "Plugin Name"):
                    anchor, only = os.path.join(place, file), () if is_folder else (name,)
                    yield Package(
                        "wordpress_plugin", name, _header(head, "Version"), True, "installed", anchor, only
                    )
                    break


def themes(project: ProjectFolder, wanted: Wanted) -> Iterator[Package]:
    for folder, name, _ in _candidates(project, "themes", wanted):
        head = text(folder, f"{name}/style.css")[:HEADER_CHARACTERS]
        if _header(head, "Theme Name"):
            anchor = os.path.join(folder, name, "style.css")
            yield Package("wordpress_theme", name, _header(head, "Version"), True, "installed", anchor)


def _candidates(project: ProjectFolder, kind: str, wanted: Wanted) -> Iterator[tuple[str, str, bool]]:
    """What lies in the content folder's `kind`, but for the plugin or theme that is the project itself."""
    contents = [os.path.join(folder, "wp-content") for folder in project.folders_with("wp-content")]
    # A content folder by another name, such as Bedrock's `web/app`, or one that holds the project.
    contents += [
        folder
        for folder in project.folders_with("plugins")
        if {"themes", "mu-plugins"} & project.folders[folder].keys()
    ]
    above = os.path.dirname(os.path.dirname(project.root))
    contents += [folder for folder in (project.root, above) if os.path.basename(folder) == "wp-content"]
    for content in dict.fromkeys(contents):
        folder = subfolder(content, kind)
        for name, is_folder in entries(folder).items():
            if wanted(name) and not name.startswith(".") and os.path.join(folder, name) != project.root:
                yield folder, name, is_folder


def _header(head: str, field: str) -> str:
    match = re.search(rf"^(?:[ \t]*<\?php)?[ \t/*#@]*{field}:(.*)$", head.replace("\r", "\n"), re.I | re.M)
    value = re.split(r"\*/|\?>", match[1])[0].strip() if match else ""
    return "".join(filter(str.isprintable, value))
