"""Search hits and outlines."""

from collections.abc import Iterator

from msgspec import UNSET

from codewhere.engine.replies.files import OutlineReply, SymbolInfo
from codewhere.engine.replies.search import Hit, SearchReply
from codewhere.notices.text import MORE_CODE
from codewhere.render.base import count, lines_of, safe, skips


def title(hit: Hit) -> str:
    """The title says what a hit is, such as `method Cart.total`."""
    if not hit.symbol:
        return ""
    owner = hit.context.partition(":")[2] if hit.type != "section" else ""
    return f"{hit.type} {owner}{'.' * bool(owner)}{hit.symbol}"


def hidden_signature(hit: Hit) -> str:
    """A signature is printed only if the code that is shown does not begin with it."""
    # Spaces are ignored, since the code may break the signature over lines.
    head = "".join(hit.signature.split()[:3])
    shows_head = hit.code_line == hit.span[0] or head in "".join(hit.code.split())
    return "" if hit.type == "section" or (shows_head and hit.symbol in hit.code) else hit.signature


def neighbours(hit: Hit) -> Iterator[str]:
    for label, found in (("called by", hit.callers), ("calls", hit.callees)):
        if found:
            names = (f"{safe(n.symbol)} {safe(n.path) * (n.path != hit.path)}:{n.line}" for n in found.main)
            more = f", and {found.total - len(found.main):,} more" * (found.total > len(found.main))
            yield f"  {label}: {', '.join(names)}{more}"


def footer(reply: SearchReply, *, is_brief: bool = False) -> str:
    notes = [f"{name} is in {safe(folder)}." for name, folder in (reply.folders or {}).items()]
    if reply.omitted and not is_brief:
        notes.append(f"The budget left out the code of {count(reply.omitted, 'hit')}.")
    if not is_brief and any(hit.code.count("\n") < hit.span[1] - hit.span[0] for hit in reply.results):
        notes.append(str(MORE_CODE()))
    # Skipped files bear on a list of all matches and on a doubtful answer. An empty one names them itself.
    if reply.skipped.count and (reply.total_matches or reply.status == "weak"):
        notes.append(f"Not indexed: {skips(reply.skipped)}.")
    return " ".join(notes)


@lines_of.register
def _search(reply: SearchReply) -> Iterator[str]:
    if reply.total_matches is not UNSET:
        return _matching_lines(reply)
    return _brief(reply) if any(hit.key_lines is not UNSET for hit in reply.results) else _ranked_hits(reply)


def _file(reply: SearchReply, hit: Hit) -> str:
    return f"[{hit.repo_name}] " * bool(reply.spans_repositories or reply.folders) + safe(hit.path)


def _matching_lines(reply: SearchReply) -> Iterator[str]:
    for hit in reply.results:
        yield f"{_file(reply, hit)}:{hit.code_line}: {hit.code.strip()}"
    if reply.total_matches and reply.total_files:
        total = f"{count(reply.total_matches, 'line')} in {count(reply.total_files, 'file')}."
        yield f"{total} {footer(reply)}".rstrip()


def _brief(reply: SearchReply) -> Iterator[str]:
    for hit in reply.results:
        if hit.key_lines is UNSET:
            continue
        yield f"{_file(reply, hit)}:{hit.lines} {title(hit)}".rstrip()
        lines = hit.code.split("\n")
        yield from (f"{number} {lines[number - hit.code_line]}" for number in hit.key_lines)
        if hit.uses:
            yield f"  used at least {count(hit.uses, 'time')}"
            yield from neighbours(hit)
        if hit.key_lines:
            yield ""
    if note := footer(reply, is_brief=True):
        yield note


def _ranked_hits(reply: SearchReply) -> Iterator[str]:
    for hit in reply.results:
        yield f"{_file(reply, hit)}:{hit.lines} {title(hit)}".rstrip()
        if signature := hidden_signature(hit):
            yield f"  {signature}"
        for number, line in enumerate(hit.code.split("\n") if hit.code else (), hit.code_line):
            yield f"{number} {line}" if line else str(number)
        yield from neighbours(hit)
        yield ""
    if note := footer(reply):
        yield note


def flattened(symbols: list[SymbolInfo]) -> Iterator[SymbolInfo]:
    for symbol in symbols:
        yield symbol
        yield from flattened(symbol.children or [])


def declaration(symbol: SymbolInfo) -> str:
    """The kind goes before the signature, unless the signature names it already."""
    text = symbol.signature if symbol.name in symbol.signature else symbol.name
    return text if symbol.type in text.split() else f"{symbol.type} {text}"


@lines_of.register
def _outline(reply: OutlineReply) -> Iterator[str]:
    if reply.symbols:
        yield f"{safe(reply.file_path)}: {count(reply.total_symbols, 'symbol')}"
    for symbol in flattened(reply.symbols):
        head = " ".join([*map(safe, symbol.decorators), declaration(symbol)])
        yield f"{'  ' * (symbol.depth - 1)}{symbol.start_line}-{symbol.end_line} {head}"
