"""The DeepSeek Harness plug-in: a copy of the repository's bundle, with this machine's command in it."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from codewhere.clients.catalogue import place
from codewhere.clients.guide import Guide
from codewhere.clients.launch import HOME, NAME, Launch
from codewhere.clients.replies import Change
from codewhere.clients.rewriting import rewrite
from codewhere.clients.target import not_ours
from codewhere.errors import CodewhereError

PACKAGE = "dsh-codewhere"
MANIFEST, PATCH = "package.json", "cordis.patch.yml"
USUAL_PROFILES = ("web", "headless")
DSH_SECONDS = 180
# In the patch, each of these is followed by JSON up to the end of its line.
_FILLED_IN = _COMMAND, _ARGUMENTS, _PINNED = tuple(
    re.compile(rf"^( +{label})(.*)$", re.MULTILINE) for label in ("command: ", "args: ", "const pinned = ")
)


def _shipped(name: str) -> str:
    """A wheel has the bundle beside this module, and a checkout has it at the top."""
    here = Path(__file__).parent
    return ((here / "bundle" if (here / "bundle").is_dir() else here.parents[2]) / name).read_text("utf-8")


def _shipped_options() -> list[str]:
    ((_, arguments),) = _ARGUMENTS.findall(_shipped(PATCH))
    return list(json.loads(arguments)[1:])


def _launch_in(patch: Path) -> Launch:
    """Raises `OSError` or `ValueError`."""
    text = patch.read_text("utf-8")
    ((_, command),), ((_, arguments),), ((_, env),) = (line.findall(text) for line in _FILLED_IN)
    return Launch([json.loads(command), *json.loads(arguments)], json.loads(env))


class Harness:
    name = command = "dsh"
    title = "DeepSeek Harness"
    guide: Guide | None = None

    def __init__(self, profiles: tuple[str, ...] = ()) -> None:
        for profile in profiles:
            if not re.fullmatch(r"\w[\w.-]*", profile):
                raise CodewhereError("bad_argument", f"{profile!r} is no profile.", "Give a name, like web.")
        self._home = place("DSH_HOME", Path.home() / ".dsh")
        self._chosen = profiles
        self.path = self._home / PACKAGE

    def tool_set(self) -> str:
        return "compact"

    def found(self) -> bool:
        return os.path.isdir(self._home) or bool(shutil.which("dsh"))

    def installed(self) -> bool:
        return bool(self._registered())

    def launch(self) -> Launch | None:
        """The bundle's, in the first profile that has it. The user's own patches are DSH's to apply."""
        launch = None
        for profile in reversed(self._registered()):
            try:
                launch = _launch_in(self._package_in(profile) / PATCH)
            except (OSError, ValueError):
                message = f"The plug-in of profile {profile} is missing or damaged."
                remedy = f"Run `codewhere install dsh --profile {profile}`."
                raise CodewhereError("bad_config", message, remedy) from None
        return launch

    def snippet(self, launch: Launch) -> str:
        patch = _shipped(PATCH)
        command, *rest = launch.with_options(*_shipped_options()).words
        for line, value in ((_COMMAND, command), (_ARGUMENTS, rest), (_PINNED, launch.env)):
            written = json.dumps(value, ensure_ascii=False).replace("\\", "\\\\")
            patch = line.sub(rf"\g<1>{written}", patch)
        return patch

    def add(self, launch: Launch, *, dry_run: bool) -> Change:
        registered = self._registered()
        profiles = self._chosen or registered or USUAL_PROFILES
        self._require_ours(profiles, writes_bundle=True)
        files = {self.path / MANIFEST: _shipped(MANIFEST), self.path / PATCH: self.snippet(launch)}
        stale = [
            file for file, text in files.items() if not file.is_file() or file.read_bytes() != text.encode()
        ]
        unlinked = [profile for profile in profiles if profile not in registered or not self._linked(profile)]
        if not dry_run:
            for file in stale:
                rewrite(file, files[file].encode(), file.read_bytes() if file.exists() else None)
            for profile in profiles:
                if profile in unlinked:
                    self._dsh("plugin", "--profile", profile, "add", f"link:{self.path}")
                self._confirm(profile)
        return "added" if set(profiles) - set(registered) else "updated" if stale or unlinked else "unchanged"

    def remove(self, *, dry_run: bool, force: bool = False) -> Change:
        profiles = [profile for profile in self._registered() if profile in self._chosen or not self._chosen]
        if not force:
            self._require_ours(profiles, writes_bundle=profiles == self._registered())
        if not dry_run:
            for profile in profiles:
                self._dsh("plugin", "--profile", profile, "remove", PACKAGE)
            if not self._registered():
                for name in (MANIFEST, PATCH):
                    (self.path / name).unlink(missing_ok=True)
                with suppress(OSError):  # The user keeps something else there.
                    self.path.rmdir()
        return "removed" if profiles else "absent"

    def notes(self) -> Iterator[str]:
        if profiles := self._registered():
            yield f"Profiles: {', '.join(profiles)}. It searches the folder that dsh starts in."
        yield "A plug-in runs with your full rights, whatever DSH's permission mode."

    def _registered(self) -> list[str]:
        profiles = []
        for manifest in sorted(self._home.glob(f"profiles/*/{MANIFEST}")):
            with suppress(OSError, ValueError, LookupError, TypeError):
                if PACKAGE in json.loads(manifest.read_bytes())["dsh"]["profile"]["bundles"]:
                    profiles.append(manifest.parent.name)
        return profiles

    def _require_ours(self, profiles: Sequence[str], *, writes_bundle: bool) -> None:
        for profile in profiles:
            if self._package_in(profile).exists() and not self._linked(profile):
                cause = "this copy of the plug-in is not one that `install` added"
                raise not_ours(self._package_in(profile), cause, f"dsh --profile {profile}")
        with suppress(OSError, ValueError):  # A missing or damaged patch is ours to mend.
            launch = _launch_in(self.path / PATCH)
            is_as_written = (
                launch.is_own and launch.options == _shipped_options() and set(launch.env) <= {HOME}
            )
            if writes_bundle and not is_as_written:
                raise not_ours(self.path / PATCH, "its command has been edited", self.command)

    def _package_in(self, profile: str) -> Path:
        return self._home / "profiles" / profile / "node_modules" / PACKAGE

    def _linked(self, profile: str) -> bool:
        return self._package_in(profile).resolve() == self.path.resolve()

    def _confirm(self, profile: str) -> None:
        """DSH can succeed at adding a package, and still not load it."""
        if not re.search(
            rf"^- id: {NAME}\s*$", self._dsh("--profile", profile, "--dump-config"), re.MULTILINE
        ):
            hint = f"See what `dsh --profile {profile} --dump-config` says."
            raise CodewhereError("dsh_failed", f"Profile {profile} does not load the plug-in.", hint)

    def _dsh(self, *arguments: str) -> str:
        shown = subprocess.list2cmdline(arguments)
        program = shutil.which("dsh")
        if not program:
            hint = f"Put it there and try again, or run `npx @deepseek-ai/dsh {shown}`."
            raise CodewhereError("dsh_failed", "There is no `dsh` on PATH.", hint)
        try:
            done = subprocess.run(
                [program, *arguments],
                cwd=self._home,  # DSH reads the .env of the folder that it starts in
                env=os.environ | {"DSH_HOME": str(self._home), "npm_config_update_notifier": "false"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=DSH_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise CodewhereError("dsh_failed", f"`dsh {shown}` did not end.", "Try it by hand.") from None
        if done.returncode:
            said = " ".join((done.stderr or done.stdout).split())[:400]
            raise CodewhereError("dsh_failed", f"`dsh {shown}` failed: {said}", "Mend that and try again.")
        return done.stdout
