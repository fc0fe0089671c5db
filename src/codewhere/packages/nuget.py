"""The packages that .NET projects refer to, in the user's NuGet folder. Few of them carry source."""

import os
from collections.abc import Iterator

from codewhere.files.manifests import json_value, string, subfolder, table, xml_value
from codewhere.packages.package import Package, ProjectFolder, Wanted, user_folder

_PROJECT_FILES = (".csproj", ".fsproj", ".vbproj")
_SHARED_FILES = ("Directory.Build.props", "Directory.Packages.props")
_SOURCE_FOLDERS = ("src", "contentFiles/cs")


def packages(project: ProjectFolder, wanted: Wanted) -> Iterator[Package]:
    cache = user_folder("NUGET_PACKAGES", "~/.nuget/packages")
    for folder, names in project.folders.items():
        for file in (name for name in names if name.endswith(_PROJECT_FILES)):
            declared = _declared(project, folder, file)
            restored = _restored(folder)
            for key, (name, version) in (declared | restored).items():
                if wanted(name):
                    yield _located(Package("nuget", name, version, key in declared), cache)


def _declared(project: ProjectFolder, folder: str, file: str) -> dict[str, tuple[str, str]]:
    """Each one's name and version, by its name in lower case."""
    files = [(each, name) for each in reversed(project.up_to_top(folder)) for name in _SHARED_FILES]
    documents = [xml_value(*each) for each in (*files, (folder, file))]

    def listed(tag: str) -> dict[str, str]:
        found = (entry for document in documents for entry in document.iter(tag))
        return {
            each.get("Include", ""): each.get("Version") or each.findtext("Version", "") for each in found
        }

    central = listed("PackageVersion")
    return {
        name.lower(): (name, string(version or central.get(name)))
        for name, version in listed("PackageReference").items()
    }


def _restored(folder: str) -> dict[str, tuple[str, str]]:
    libraries = table(json_value(folder, "obj/project.assets.json"), "libraries")
    labels = (string(key).partition("/") for key in libraries if string(libraries, key, "type") == "package")
    return {name.lower(): (name, version) for name, _, version in labels}


def _located(package: Package, cache: str) -> Package:
    if not (place := subfolder(cache, f"{package.name}/{package.version}".lower())):
        return package
    if not (only := tuple(path for path in _SOURCE_FOLDERS if subfolder(place, path))):
        return package._replace(state="no_source")
    anchor = os.path.join(place, f"{package.name.lower()}.nuspec")
    return package._replace(state="installed", anchor=anchor, only=only)
