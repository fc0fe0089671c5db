"""A bug report, a stack trace or a log is split into what it says, what it quotes and where it points."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

MAX_LINE_CHARACTERS = 2000
MAX_TITLE_CHARACTERS, MAX_SUMMARY_CHARACTERS = 200, 600

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|\x1b\[[\d;]*m", re.DOTALL)
_HEADING = re.compile(r"#{1,6} .*|\*\*[^*]+\*\*:?|<summary>.*")
_ABOUT_SETUP = re.compile(
    r"version|environment|system|platform|checklist|checks|conduct|willing|\bos\b", re.I
)
# These are ticked boxes, lines that give a version, and lines of a form that were left empty.
_BOILERPLATE = re.compile(
    r"[-*] \[[ xX]\].*|[-*|]? ?[\w ./()`'-]{1,40}[:=| ] *v?\d+\.\d[\w.+-]*.{0,20}|_No response_|</?\w+>"
)
_MESSAGE = re.compile(
    r"(?:Error|Exception|Warning|\berror|\bwarning|\bpanic\w*|\bfatal)\b[^ :]{0,12}: (.+)"
    r"|\b(?:ERROR|WARN|WARNING|FATAL|CRITICAL)\b\W*(.+)"
)
_PATH = re.compile(
    r"(?<![\w./\\@~+-])((?:[A-Za-z]:)?[\w./\\@~+-]+\.[A-Za-z]\w{0,5})(?![\w/\\])"
    r"""(?:(?:"?, line |:|\(|#L| on line |:line | line )(\d{1,7}))?"""
)
_QUALIFIED_CALL = re.compile(r"(?<![\w.])((?:[a-z]\w*\.)+)[\w$.<>]+\($")
_LOG_LINE = re.compile(r".{0,20}?(\d\d:\d\d:\d|\b(INFO|DEBUG|TRACE)\b)")
_URL = re.compile(r"https?://\S+")


class Mention(NamedTuple):
    """A path in the text. With a line it may be a frame of a stack trace."""

    path: str
    line: int
    names: tuple[str, ...]  # These stand beside it, and one may be the frame's function.


@dataclass
class Report:
    title: str = ""
    prose: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)
    paths: list[Mention] = field(default_factory=list)
    frames: list[Mention] = field(default_factory=list)  # The innermost comes first.

    @property
    def summary(self) -> str:
        """This is as much as one question can say. Frames fill the room that the prose leaves."""
        frames = (" ".join([*frame.path.split("/")[-1:], *frame.names[-2:]]) for frame in self.frames[:5])
        return " ".join([self.title, *self.messages[-1:], *self.prose, *frames])[:MAX_SUMMARY_CHARACTERS]


def parse_report(text: str) -> Report:
    report = Report()
    in_fence = in_setup = False
    previous = ""
    for whole in _COMMENT.sub("", text).splitlines():
        if not (line := whole.strip()[:MAX_LINE_CHARACTERS]):
            continue
        if line.startswith(("```", "~~~")) and line.count("```") < 2:
            in_fence = not in_fence
        elif previous and not in_fence and _HEADING.fullmatch(line):
            in_setup = bool(_ABOUT_SETUP.search(line))
        elif not line.startswith("Traceback (") and not _add_places(report, line, previous):
            is_code = in_fence or bool(_LOG_LINE.match(line))
            if not previous and not is_code:
                report.title = _URL.sub("", line)[:MAX_TITLE_CHARACTERS]
                report.prose.append(line[MAX_TITLE_CHARACTERS:])
            elif not _BOILERPLATE.fullmatch(line) and not (in_setup and len(line.split()) < 12):
                is_code = is_code or whole.startswith(("    ", "\t", ">>>", "$ "))
                (report.code if is_code else report.prose).append(_URL.sub("", line))
        report.messages += _messages_in(line)
        previous = line
    report.title = report.title or next(iter(report.messages[-1:] + report.prose + report.code), "")
    return report


def _messages_in(line: str) -> list[str]:
    match = _MESSAGE.search(line)
    return [(match[1] or match[2])[:MAX_TITLE_CHARACTERS]] if match else []


def _add_places(report: Report, line: str, previous: str) -> bool:
    """Note the paths in a line, and say whether it is a frame and nothing more."""
    is_frame = False
    for match in _PATH.finditer(line):
        before, after = line[: match.start()][-200:], line[match.end() :][:200]
        if not match[2] or before.endswith(("http:", "https:")) or "#L" in match[0]:
            report.paths.append(Mention(match[1], int(match[2] or 0), ()))
            continue
        # A frame on the JVM gives its folder as a package, and one in Go names its function a line above.
        package = _QUALIFIED_CALL.search(before) if "/" not in match[1] else None
        path = package[1].replace(".", "/") + match[1] if package else match[1]
        names = re.findall(r"[^\W\d]\w*", f"{before or previous[:200]} {after}")
        frame = Mention(path, int(match[2]), tuple(names))
        # Python lists the innermost frame last, and most others list it first.
        is_inner = before.endswith(("File ", 'File "')) or after.startswith(": in ")
        report.frames.insert(0 if is_inner else len(report.frames), frame)
        is_frame = len(line.split()) < 8
    return is_frame
