"""A source says where a local model comes from and what identifies it, and keeps its prepared copy."""

import os
import re
import shutil
from abc import ABC, abstractmethod
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from blake3 import blake3

from codewhere.embedding import layout
from codewhere.embedding.base import Report
from codewhere.errors import CodewhereError
from codewhere.notices.indexing import PREPARE_MODEL
from codewhere.storage import locked, make_private, replacing

DEFAULT_MODEL = "ibm-granite/granite-embedding-small-english-r2"
PINNED = {DEFAULT_MODEL: "2ab6fa8ea2d674564defd37171ae19079b864b33"}
# Raise it when the graphs, or what is done to a text before it is tokenised, change.
VERSION = 1


class ModelSource(ABC):
    """`scoring` tells a cross-encoder from an embedding model."""

    def __init__(self, name: str, models: Path, *, scoring: bool) -> None:
        self.name = name
        self._models = models
        self._scoring = scoring

    @property
    @abstractmethod
    def identity(self) -> str: ...

    @property
    @abstractmethod
    def folder(self) -> Path:
        """This folder has the graph and the tokenizer, once the model is available."""

    @abstractmethod
    def _original(self, report: Report) -> Path: ...

    def available(self) -> bool:
        return layout.find_graph(self.folder) is not None and (self.folder / layout.TOKENIZER).is_file()

    def runnable(self) -> Path:
        if not self.available():
            raise CodewhereError("no_model", f"The model {self.name} is not ready.", PREPARE_MODEL())
        return self.folder

    def prepare(self, report: Report) -> None:
        if self.available():
            return
        from codewhere.embedding.convert import convert

        with locked(self._models / "prepare.lock"):
            if self.available():
                return
            original = self._original(report)
            if not (original / layout.TOKENIZER).is_file():
                raise layout.unusable(self.name, f"it has no {layout.TOKENIZER}")
            report(f"Converting {self.name} into {self.folder}.")
            draft = self._models / "draft"
            try:
                for leftover in (draft, self.folder):
                    shutil.rmtree(leftover, ignore_errors=True)
                make_private(draft)
                convert(original, draft, scoring=self._scoring)
                (draft / layout.REVISION).write_text(original.name, "utf-8")
                draft.rename(self.folder)
            except OSError as error:
                hint = "Free some space there, or set CODEWHERE_HOME."
                raise CodewhereError("no_model", f"Cannot write {self.folder}: {error}.", hint) from None
            finally:
                shutil.rmtree(draft, ignore_errors=True)

    def _prepared(self, label: str) -> Path:
        return self._models / f"{label}.{'score' if self._scoring else 'embed'}{VERSION}"


class HubSource(ModelSource):
    """A name that is not pinned stays at the revision that was first downloaded."""

    @property
    def identity(self) -> str:
        revision = PINNED.get(self.name, "")
        if not revision:
            with suppress(FileNotFoundError):
                revision = (self.folder / layout.REVISION).read_text("utf-8")
        return f"{self.name}@{revision}"

    @property
    def folder(self) -> Path:
        return self._prepared(f"{self.name.replace('/', '--')}@{PINNED.get(self.name, 'main')[:12]}")

    def _original(self, report: Report) -> Path:
        from codewhere.embedding.hub import download

        report(f"Downloading {self.name} from Hugging Face, once.")
        return download(self.name, PINNED.get(self.name), scoring=self._scoring)


class FolderSource(ModelSource):
    """The model is known by content, so copies of a folder share their vectors. The folder is only read."""

    @cached_property
    def _path(self) -> Path:
        return Path(os.path.abspath(os.path.expanduser(self.name)))

    @cached_property
    def identity(self) -> str:
        files = layout.model_files(self._path)
        stamps = [(str(p), (s := p.stat()).st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino) for p in files]
        memo = self._models / "hashes" / blake3(ascii(stamps).encode()).hexdigest(16)
        with suppress(FileNotFoundError):
            return memo.read_text("ascii")
        try:
            parts = [(p.name, blake3().update_mmap(p).hexdigest()) for p in files]
        except OSError as error:
            raise layout.unusable(self._path, error) from None
        digest = blake3(ascii(parts).encode()).hexdigest(16)
        make_private(memo.parent)
        with replacing(memo, durable=True) as stream:
            stream.write(digest.encode())
        return digest

    @property
    def folder(self) -> Path:
        return self._path if layout.find_graph(self._path) else self._prepared(self.identity)

    def runnable(self) -> Path:
        now = FolderSource(self.name, self._models, scoring=self._scoring)
        if now.identity != self.identity:  # Its vectors would be filed under the old identity.
            raise CodewhereError("bad_model", f"The model in {self._path} changed.", "Restart codewhere.")
        return super().runnable()

    def _original(self, report: Report) -> Path:
        if not self._path.is_dir():
            raise layout.unusable(self._path, "there is no such folder")
        return self._path


def open_source(name: str, data: Path, *, scoring: bool) -> ModelSource:
    """`owner/model` always means the hub: a folder of that name in a repository must not stand in for it."""
    kind = HubSource if re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name, re.ASCII) else FolderSource
    return kind(name, data / "models", scoring=scoring)
