"""The gems that `Gemfile.lock` names, in the project's bundle or where Ruby's installers keep them."""

import os
import re
from collections.abc import Iterator
from glob import glob

from codewhere.files.manifests import entries, subfolder, text
from codewhere.packages.package import Package, ProjectFolder, Wanted, anchor_in

MANIFEST, LOCK = "Gemfile", "Gemfile.lock"
_USUAL_HOMES = (
    "~/.gem/ruby/*",
    "~/.local/share/gem/ruby/*",
    "~/.rvm/gems/*",
    "~/.rbenv/versions/*/lib/ruby/gems/*",
    "~/.rubies/*/lib/ruby/gems/*",
    "~/.asdf/installs/ruby/*/lib/ruby/gems/*",
    "~/.local/share/mise/installs/ruby/*/lib/ruby/gems/*",
    "/opt/homebrew/lib/ruby/gems/*",
    "/usr/local/lib/ruby/gems/*",
    "/usr/lib/ruby/gems/*",
    "/usr/share/rubygems-integration/*",
    "/var/lib/gems/*",
    "C:/Ruby*/lib/ruby/gems/*",
)


def packages(project: ProjectFolder, wanted: Wanted) -> Iterator[Package]:
    for folder in project.folders_with(MANIFEST):
        homes, lock = _homes(folder), text(folder, LOCK)
        direct = {*re.findall(r"""(?m)^[ \t]*gem[ (]+["']([\w.-]+)""", text(folder, MANIFEST))}
        asked = re.search(r"(?ms)^DEPENDENCIES(.*?)(?=^[A-Z]|\Z)", lock)
        direct |= {*re.findall(r"(?m)^  ([\w.-]+)", asked[1] if asked else "")}
        locked = set()
        for section in re.split(r"(?m)^(?=[A-Z])", lock):
            source = dict(re.findall(r"(?m)^  (remote|revision): (\S+)", section))
            for name, version in re.findall(r"(?m)^    ([\w.-]+) \(([\w.]+)", section):
                locked.add(name)
                package = Package("gem", name, version, name in direct)
                if not wanted(name):
                    continue
                if section.startswith("PATH"):
                    yield package._replace(
                        state=project.state_of_link(os.path.join(folder, source.get("remote", "")))
                    )
                    continue
                places = (place for home in homes for place in _places(home, package, source))
                anchor = anchor_in(next(filter(None, places), ""), f"{name}.gemspec")
                yield package._replace(state="installed", anchor=anchor) if anchor else package
        yield from (Package("gem", name) for name in filter(wanted, sorted(direct - locked)))


def _places(home: str, package: Package, source: dict[str, str]) -> Iterator[str]:
    if "revision" in source:
        repository = re.split("[/:]", source.get("remote", "").rstrip("/"))[-1].removesuffix(".git")
        checkout = f"bundler/gems/{repository}-{source['revision'][:12]}"
        yield from (subfolder(home, path) for path in (f"{checkout}/{package.name}", checkout))
        return
    versioned = f"{package.name}-{package.version}"
    yield subfolder(home, f"gems/{versioned}")
    # A gem with native code has its platform after its version.
    builds = (name for name in entries(os.path.join(home, "gems")) if name.startswith(f"{versioned}-"))
    yield from (subfolder(home, f"gems/{name}") for name in builds)


def _homes(folder: str) -> list[str]:
    """The project's own configuration can only name a folder inside it."""
    chosen = re.findall(r"""(?m)^BUNDLE_PATH: *["']?(?:\./)?([^"'\r\n]+)""", text(folder, ".bundle/config"))
    bundles = [subfolder(folder, path.rstrip("/")) for path in (*chosen, "vendor/bundle", ".bundle")]
    if path := os.environ.get("BUNDLE_PATH"):
        bundles.append(os.path.realpath(os.path.join(folder, path)))
    homes = [
        subfolder(bundle, f"ruby/{version}")
        for bundle in filter(None, bundles)
        for version in entries(os.path.join(bundle, "ruby"))
    ]
    others = [
        path for name in ("GEM_HOME", "GEM_PATH") for path in os.environ.get(name, "").split(os.pathsep)
    ]
    others += [path for pattern in _USUAL_HOMES for path in sorted(glob(os.path.expanduser(pattern)))]
    return [*filter(None, homes), *(os.path.realpath(path) for path in others if os.path.isabs(path))]
