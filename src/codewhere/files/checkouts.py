"""What git's configuration says about ignoring in one checkout."""

import os
import zlib

from codewhere.files.roots import own_git_dir, shared_git_dir
from codewhere.files.tree import UNTRUSTED, Checkout, GitRules, stamp_at
from codewhere.files.volumes import volume_ignores_case


def checkout_at(top: str, known: Checkout | None, started: int) -> Checkout:
    """Return `known` if all that it was read from is unchanged, so that most answers parse nothing."""
    context = _context(top)
    if known and known.context == context:
        stamps = known.sources.items()
        if all(UNTRUSTED != stamp == stamp_at(path, started) for path, stamp in stamps):
            return known
    from codewhere.files.git_config import GitConfig, expanded, user_file

    config, git_dir = GitConfig(top), shared_git_dir(top)
    chosen = config.value("core.excludesfile")
    files = (
        git_dir and os.path.join(git_dir, "info", "exclude"),
        user_file("ignore") if chosen is None else chosen and os.path.join(top, expanded(chosen)),
    )
    ignores_case = config.flag("core.ignorecase") or (not git_dir and volume_ignores_case(top))
    rules = GitRules(git_dir, tuple(path for path in files if path), ignores_case)
    return Checkout(rules, context, {path: stamp_at(path, started) for path in config.sources})


def _context(top: str) -> int:
    """Only a checksum is kept, because git's variables can hold credentials."""
    names = [name for name in os.environ if name.startswith("GIT_CONFIG_")]
    variables = [(name, os.environ.get(name)) for name in ("HOME", "XDG_CONFIG_HOME", *sorted(names))]
    return zlib.crc32(ascii((own_git_dir(top), shared_git_dir(top), variables)).encode())
