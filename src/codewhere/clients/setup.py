"""Install, uninstall, list and check, for any client."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from codewhere.clients.catalogue import clients
from codewhere.clients.dsh import Harness
from codewhere.clients.entries import ServerEntry
from codewhere.clients.launch import Launch, caveats, count_tools, own_launch
from codewhere.clients.replies import Change, ClientsReply, Found, LeftAlone, Setup
from codewhere.clients.target import EditRefused, Target
from codewhere.engine.api import Engine
from codewhere.engine.replies.admin import Component
from codewhere.errors import CodewhereError

FIRST_QUESTION = "Use codewhere to find where this project starts up, and what that code calls."


def choose(engine: Engine, name: str, *, project: bool, profiles: tuple[str, ...] = ()) -> Target:
    known = clients()
    if name != Harness.name and name not in known:
        hint = f"Choose from {', '.join([*known, Harness.name])}."
        raise CodewhereError("bad_argument", f"There is no client {name!r}.", hint)
    if profiles and name != Harness.name:
        raise CodewhereError("bad_argument", "Only dsh has profiles.", "Leave out --profile.")
    if project and not (name in known and known[name].project_file):
        raise CodewhereError("bad_argument", f"{name} has no file for one project.", "Leave out --project.")
    if name == Harness.name:
        return Harness(profiles)
    if project and not engine.root:
        raise CodewhereError("bad_root", "This folder is no project.", "Run it in one, or give --root DIR.")
    folder = Path(engine.root) if project and engine.root else None
    return ServerEntry(known[name], folder, engine.workspace.settings.data)


def install(
    engine: Engine, target: Target, *, dry_run: bool, report: Callable[[str], None], guide: bool = True
) -> Setup | LeftAlone:
    launch = own_launch(engine.workspace.settings)
    try:
        with _writing(target):
            change, tools = target.add(launch, dry_run=True), 0
            if not dry_run:
                # Only our own command is run, never what a file that came with a project adds to it.
                tools = count_tools(launch.with_options("--tools", target.tool_set()))
                change = target.add(launch, dry_run=False)
    except EditRefused as error:
        return LeftAlone(code=error.code, error=error.message, hint=error.hint, snippet=error.snippet)
    reply = _reply(target, change, dry_run)
    reply.snippet, reply.tools = target.snippet(launch), tools
    reply.notes = [*target.notes(), *caveats(launch)]
    if guide and target.guide and target.tool_set() != "compact":  # The guide names other tools than those.
        reply.guide = target.guide.add(dry_run=dry_run)
    if not dry_run:
        reply.next = f'Restart {target.title}, then ask: "{FIRST_QUESTION}"'
        try:
            engine.workspace.embeddings.prepare(report)
        except CodewhereError as error:
            reply.notes.append(f"Search goes by words until there is a model. {error}")
    return reply


def uninstall(target: Target, *, dry_run: bool, force: bool = False) -> Setup:
    with _writing(target):
        target.remove(dry_run=True, force=force)  # An entry that has to stay keeps its guide.
        # The guide goes first, since it may lie in a folder that goes with the entry.
        guide = target.guide.remove(dry_run=dry_run, force=force) if target.guide else None
        reply = _reply(target, target.remove(dry_run=dry_run, force=force), dry_run)
    reply.guide = guide
    return reply


def list_clients(engine: Engine, *, project: bool) -> ClientsReply:
    targets = _targets(engine, project=project)
    return ClientsReply(clients=[Found(t.name, t.found(), t.installed(), str(t.path)) for t in targets])


def check(engine: Engine, check_options: Callable[[list[str]], str]) -> dict[str, Component]:
    """The state of each entry, which is read and never run. `check_options` says what `serve` objects to."""
    components = {}
    for target in _targets(engine, project=False) + (_targets(engine, project=True) if engine.root else []):
        if not target.installed():
            continue
        try:
            launch = target.launch()
            component = (
                _state(target, launch, check_options) if launch else Component(True, "a remote server")
            )
        except CodewhereError as error:
            component = Component(False, error.message, error.hint)
        components[f"client {target.command}"] = component
    return components


def _state(target: Target, launch: Launch, check_options: Callable[[list[str]], str]) -> Component:
    program, remedy = launch.words[0], f"Run `codewhere install {target.command}`."
    if not launch.is_own:
        remedy = f"Mend the entry, or run `codewhere uninstall {target.command} --force` and install again."
    if "${" not in program and not shutil.which(program):  # The client fills in a variable.
        return Component(False, f"{target.path} runs {program!r}, which is not there", remedy)
    if "serve" not in launch.words:
        if Path(program).stem == "codewhere":
            return Component(False, f"{target.path} does not run `serve`", "Add it to the entry's arguments.")
    elif launch.is_direct and (objection := check_options(launch.options)):
        return Component(False, f"{target.path}: {objection}", "Mend the entry's arguments.")
    if "${" not in program and not os.path.isabs(program):
        return Component(True, f"{target.path} relies on the client's PATH for {program!r}", remedy)
    return Component(True, str(target.path))


def _targets(engine: Engine, *, project: bool) -> list[Target]:
    names = [name for name, client in clients().items() if client.project_file or not project]
    return [choose(engine, name, project=project) for name in names + [Harness.name] * (not project)]


def _reply(target: Target, change: Change, dry_run: bool) -> Setup:
    return Setup(
        client=target.name, title=target.title, file=str(target.path), change=change, dry_run=dry_run
    )


@contextmanager
def _writing(target: Target) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"Cannot set up {target.path} ({error})."
        raise CodewhereError("bad_config", message, "Check its permissions and free space.") from None
