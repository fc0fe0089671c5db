"""The DeepSeek Harness plug-in: a copy of the repository's bundle, with this machine's command in it."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from codewhere.clients.catalogue import place
from codewhere.clients.launch import NAME, Launch
from codewhere.clients.replies import Change
from codewhere.errors import CodewhereError
from codewhere.storage import replacing

PACKAGE = "dsh-codewhere"
MANIFEST, PATCH = "package.json", "cordis.patch.yml"
USUAL_PROFILES = ("web", "headless")
DSH_SECONDS = 180
# In the patch, each of these is followed by JSON up to the end of its line.
_COMMAND, _ARGUMENTS, _PINNED = (
    re.compile(rf"^( +{label})(.*)$", re.MULTILINE) for label in ("command: ", "args: ", "const pinned = ")
)


def _shipped(name: str) -> str:
    """A wheel has the bundle beside this module, and a checkout has it at the top."""
    here = Path(__file__).parent
    return ((here / "bundle" if (here / "bundle").is_dir() else here.parents[2]) / name).read_text("utf-8")


class Harness:
    name = command = "dsh"
    title = "DeepSeek Harness"
    options: tuple[str, ...] = ("--tools", "compact")

    def __init__(self, profiles: tuple[str, ...] = ()) -> None:
        for profile in profiles:
            if not re.fullmatch(r"\w[\w.-]*", profile):
                raise CodewhereError("bad_argument", f"{profile!r} is no profile.", "Give a name, like web.")
        self._home = place("DSH_HOME", Path.home() / ".dsh")
        self._chosen = profiles
        self.path = self._home / PACKAGE

    def found(self) -> bool:
        return os.path.isdir(self._home) or bool(shutil.which("dsh"))

    def installed(self) -> bool:
        return bool(self._registered())

    def launch(self) -> Launch | None:
        """The bundle's, in the first profile that has it. The user's own patches are DSH's to apply."""
        launch = None
        for profile in reversed(self._registered()):
            try:
                patch = (self._home / "profiles" / profile / "node_modules" / PACKAGE / PATCH).read_text(
                    "utf-8"
                )
                ((_, command),), ((_, arguments),) = _COMMAND.findall(patch), _ARGUMENTS.findall(patch)
                launch = Launch([json.loads(command), *json.loads(arguments)], {})
            except (OSError, ValueError):
                message = f"The plug-in of profile {profile} is missing or damaged."
                remedy = f"Run `codewhere install dsh --profile {profile}`."
                raise CodewhereError("bad_config", message, remedy) from None
        return launch

    def snippet(self, launch: Launch) -> str:
        patch = _shipped(PATCH)
        ((_, arguments),) = _ARGUMENTS.findall(patch)
        command, *rest = launch.with_options(*json.loads(arguments)[1:]).words
        for line, value in ((_COMMAND, command), (_ARGUMENTS, rest), (_PINNED, launch.env)):
            written = json.dumps(value, ensure_ascii=False).replace("\\", "\\\\")
            patch = line.sub(rf"\g<1>{written}", patch)
        return patch

    def add(self, launch: Launch, *, dry_run: bool) -> Change:
        registered = self._registered()
        profiles = self._chosen or registered or USUAL_PROFILES
        files = {self.path / MANIFEST: _shipped(MANIFEST), self.path / PATCH: self.snippet(launch)}
        stale = [
            file for file, text in files.items() if not file.is_file() or file.read_bytes() != text.encode()
        ]
        unlinked = [profile for profile in profiles if profile not in registered or not self._linked(profile)]
        if not dry_run:
            self.path.mkdir(parents=True, exist_ok=True)
            for file in stale:
                with replacing(file, durable=True) as stream:
                    stream.write(files[file].encode())
            for profile in profiles:
                if profile in unlinked:
                    self._dsh("plugin", "--profile", profile, "add", f"link:{self.path}")
                self._confirm(profile)
        return "added" if set(profiles) - set(registered) else "updated" if stale or unlinked else "unchanged"

    def remove(self, *, dry_run: bool) -> Change:
        profiles = [profile for profile in self._registered() if profile in self._chosen or not self._chosen]
        if not dry_run:
            for profile in profiles:
                self._dsh("plugin", "--profile", profile, "remove", PACKAGE)
            if not self._registered():
                shutil.rmtree(self.path, ignore_errors=True)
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

    def _linked(self, profile: str) -> bool:
        return (self._home / "profiles" / profile / "node_modules" / PACKAGE).resolve() == self.path.resolve()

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
