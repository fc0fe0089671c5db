"""A question is tokenised without the whole vocabulary, whose loading would slow a command by half.

Byte-level BPE only ever forms tokens that are substrings of a word. A tokenizer that has just those tokens,
and the merges that form them in their usual order, therefore gives the same result as the full one.
"""

import sqlite3
import unicodedata
from contextlib import closing
from pathlib import Path
from typing import Any

import msgspec

from codewhere.embedding import layout

DATABASE = "vocabulary.db"
LONGEST_WORD = 100  # It is in bytes. A word's substrings grow with the square of its length.
TABLES = """
    CREATE TABLE frame (json BLOB);
    CREATE TABLE tokens (token TEXT PRIMARY KEY, id INTEGER) WITHOUT ROWID;
    CREATE TABLE merges (token TEXT, rank INTEGER, cut INTEGER, PRIMARY KEY (token, rank)) WITHOUT ROWID;
"""
AMONG = "WHERE token IN (SELECT value FROM json_each(?))"
# Byte-level vocabularies spell the bytes that do not print as the letters from U+0100 on.
LETTERS = {byte: 256 + number for number, byte in enumerate([*range(33), *range(127, 161), 173])}


def write_vocabulary(folder: Path) -> None:
    """Index the folder's tokenizer, if it is of the kind that can be cut down."""
    frame = layout.read_json(folder, layout.TOKENIZER)
    model, splitter = frame.get("model") or {}, frame.get("pre_tokenizer") or {}
    if not (
        model.get("type") == "BPE"
        and not (model.get("continuing_subword_prefix") or model.get("end_of_word_suffix"))
        and frame.get("normalizer") in (None, {"type": "NFC"})
        and splitter.get("type") == "ByteLevel"
        and splitter.get("use_regex", True)
    ):
        return
    pairs = (pair.split(" ") if isinstance(pair, str) else pair for pair in model.pop("merges"))
    merges = [(left + right, rank, len(left)) for rank, (left, right) in enumerate(pairs)]
    tokens = model["vocab"].items()
    model["vocab"] = {
        token: number for token, number in tokens if len(token) == 1 or token == model.get("unk_token")
    }
    with closing(sqlite3.connect(folder / DATABASE)) as database, database:
        database.executescript(TABLES)
        database.execute("INSERT INTO frame VALUES (?)", [msgspec.json.encode(frame)])
        database.executemany("INSERT INTO tokens VALUES (?, ?)", tokens)
        database.executemany("INSERT INTO merges VALUES (?, ?, ?)", merges)


def exists(folder: Path) -> bool:
    return (folder / DATABASE).is_file()


def tokenizer_for(folder: Path, text: str) -> str | None:
    """Return a small `tokenizer.json` that is exact for this condensed text, unless a word is too long."""
    spellings = f"{text} {unicodedata.normalize('NFC', text)}"
    words = {f" {word}".encode().decode("latin-1").translate(LETTERS) for word in spellings.split()}
    if any(len(word) > LONGEST_WORD for word in words):
        return None
    pieces = {word[start:end] for word in words for end in range(len(word) + 1) for start in range(end - 1)}
    among = [msgspec.json.encode(pieces).decode()]
    try:
        with closing(sqlite3.connect(f"{(folder / DATABASE).as_uri()}?immutable=1", uri=True)) as database:
            frame: Any = msgspec.json.decode(database.execute("SELECT json FROM frame").fetchone()[0])
            tokens = database.execute(f"SELECT token, id FROM tokens {AMONG}", among).fetchall()
            merges = database.execute(
                f"SELECT token, cut FROM merges {AMONG} ORDER BY rank", among
            ).fetchall()
    except sqlite3.Error as error:
        raise layout.unusable(folder, error) from None
    added = [token for token in frame["added_tokens"] if token["content"] in spellings]
    frame["added_tokens"] = added
    frame["model"]["vocab"].update(tokens, **{token["content"]: token["id"] for token in added})
    frame["model"]["merges"] = [(token[:cut], token[cut:]) for token, cut in merges]
    return msgspec.json.encode(frame).decode()
