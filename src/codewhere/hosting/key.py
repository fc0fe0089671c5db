"""The bearer key: the user's own, or one that is made on first use and kept in the data folder."""

import os
import secrets
from dataclasses import dataclass, field

from codewhere.errors import CodewhereError
from codewhere.settings import Settings
from codewhere.storage import PRIVATE_FILE, locked

SETTING = "CODEWHERE_HTTP_KEY"


@dataclass(frozen=True)
class Key:
    secret: str = field(repr=False)
    source: str  # This tells the user where to find it.

    def __post_init__(self) -> None:
        if not (self.secret and self.secret.isascii() and self.secret.isprintable()):
            raise CodewhereError(
                "bad_setting",
                f"The key in {self.source} is empty, or cannot be sent in a header.",
                "Use printable ASCII, or remove it to have one made.",
            )

    def accepts(self, authorization: str) -> bool:
        scheme, _, offered = authorization.partition(" ")
        matches = secrets.compare_digest(offered.strip().encode(), self.secret.encode())
        return matches and scheme.lower() == "bearer"


def load_key(settings: Settings) -> Key:
    if settings.http_key:
        return Key(settings.http_key, SETTING)
    path = settings.data / "http-key"
    try:
        with locked(path.with_suffix(".lock")), open(path, "a+b", opener=_open_private) as stream:
            if not stream.tell():
                stream.write(secrets.token_urlsafe(32).encode() + b"\n")
            stream.seek(0)
            return Key(stream.read().decode(errors="replace").strip(), str(path))
    except OSError as error:
        raise CodewhereError(
            "storage_failed",
            f"Cannot keep a key in {path} ({error.strerror}).",
            f"Check the data folder's permissions, or set {SETTING}.",
        ) from None


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, PRIVATE_FILE)
