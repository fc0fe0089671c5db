"""The versions that a `pom.xml` asks for, which may come from properties, parents and imported POMs."""

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from codewhere.files.manifests import xml_value
from codewhere.packages.package import ProjectFolder, user_folder

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MANIFEST = "pom.xml"
MAX_PARENTS = 20
MAX_VALUE_CHARACTERS = 250
MAX_SUBSTITUTIONS = 20


class Pom(NamedTuple):
    name: str
    lineage: list["Element"]  # It holds the POM itself and then its parents.
    properties: dict[str, str]

    def listed(self, section: str) -> Iterator[tuple[str, str, str]]:
        """Each entry's name, version and scope. A version that is no single one is empty."""
        for entry in (entry for pom in self.lineage for entry in pom.iterfind(f"{section}/dependency")):
            name, version = (expanded(each, self.properties) for each in _coordinates(entry))
            yield name, exact(version), _text(entry, "scope")


def expanded(value: str, properties: dict[str, str]) -> str:
    for _ in range(MAX_SUBSTITUTIONS):
        if not (match := re.search(r"\$\{([\w.-]+)\}|\$(\w+)", value[:MAX_VALUE_CHARACTERS])):
            break
        value = value.replace(match[0], properties.get(match[1] or match[2], "?")[:MAX_VALUE_CHARACTERS], 1)
    return value


def exact(version: str) -> str:
    return version if re.fullmatch(r"\w[\w.+-]*(?<!\+)", version) else ""


def local_repository() -> str:
    home = user_folder("", "~/.m2")
    chosen = _text(xml_value(home, "settings.xml"), "localRepository").replace("${user.home}", "~")
    return user_folder("", chosen or os.path.join(home, "repository"))


class Poms:
    def __init__(self, project: ProjectFolder, repository: str) -> None:
        self._repository = repository
        folders = {each for member in project.folders_with(MANIFEST) for each in project.up_to_top(member)}
        self._in_project = {folder: xml_value(folder, MANIFEST) for folder in sorted(folders)}
        self._by_name = {_identity(pom)[0]: pom for pom in self._in_project.values()}
        self._imported: dict[tuple[str, str], dict[str, str]] = {}

    def at(self, folder: str) -> Pom:
        return self._inherit(self._in_project[folder])

    def dependencies(self, pom: Pom) -> Iterator[tuple[str, str]]:
        for name, version, _ in pom.listed("dependencies"):
            yield name, version or self._managed(pom).get(name, "")

    def _managed(self, pom: Pom, depth: int = 0) -> dict[str, str]:
        """The nearest entry wins, and any entry wins over an imported one."""
        key = pom.name, pom.properties["project.version"]
        if key not in self._imported:
            versions = self._imported[key] = {}
            listed = list(pom.listed("dependencyManagement/dependencies"))
            versions |= {name: version for name, version, _ in reversed(listed)}
            for name, version, scope in listed:
                if scope == "import" and depth < MAX_PARENTS:
                    versions |= self._managed(self._inherit(self._find(name, version)), depth + 1) | versions
        return self._imported[key]

    def _inherit(self, pom: "Element") -> Pom:
        lineage = [pom]
        while len(lineage) < MAX_PARENTS and (parent := lineage[-1].find("parent")) is not None:
            lineage.append(self._find(*_coordinates(parent)))
        properties = {
            each.tag: _text(each, ".") for one in reversed(lineage) for each in one.iterfind("properties/*")
        }
        name, version = _identity(pom)
        properties |= {
            "project.groupId": name.partition(":")[0],
            "project.version": version,
            "project.parent.version": _text(pom, "parent/version"),
        }
        return Pom(name, lineage, properties)

    def _find(self, name: str, version: str) -> "Element":
        if name in self._by_name:
            return self._by_name[name]
        group, _, artifact = name.partition(":")
        path = f"{group.replace('.', '/')}/{artifact}/{version}/{artifact}-{version}.pom"
        return xml_value(self._repository, path)


def _text(element: "Element", path: str) -> str:
    return element.findtext(path, "").strip()


def _coordinates(element: "Element") -> tuple[str, str]:
    return f"{_text(element, 'groupId')}:{_text(element, 'artifactId')}", _text(element, "version")


def _identity(pom: "Element") -> tuple[str, str]:
    group, version = (_text(pom, key) or _text(pom, f"parent/{key}") for key in ("groupId", "version"))
    return f"{group}:{_text(pom, 'artifactId')}", version
