// A whole file with line numbers. It is cut into blocks, and only those in sight are laid out and coloured.

import { el, fill } from "../dom.js";
import { lineMap } from "./edits.js";
import { fetchTokens, lineOf, tokensOf } from "./tokens.js";

const MIN_BLOCK_LINES = 80;
const MAX_BLOCK_LINES = 500;
const MAX_LINE_CHARACTERS = 5000;
const LINE_PIXELS = 20; // This must equal --line in the style sheet.
const LINES_ABOVE = 4;

/** `onSpan([first, last])` follows a choice of lines, by their numbers or with the arrows if it `hasCursor`. */
export function listing({ onSpan, hasCursor }) {
  const [band, sheet] = [el(".band", { hidden: true }), el(".lines")];
  const element = el(
    ".listing",
    { tabindex: 0, role: "region", hidden: true, onkeydown: hasCursor && onkeydown },
    sheet,
  );
  const contents = new WeakMap();
  const observer = new IntersectionObserver(paint, { root: element, rootMargin: "400px 0px" });
  let [file, lines, marking] = [null, [], ""];
  let [anchor, cursor] = [0, 0]; // These are the fixed and the moving end of the chosen lines.
  let isChoosing = false; // Lines that the user is choosing here are in sight already.

  /** `marks` has the `pattern` of the words to mark, from a `first` to a `last` line. */
  function show(next, marks = {}) {
    element.hidden = !next;
    if (!next) return;
    const before = file?.file === next.file ? file : null;
    const isMarkedAlike = marking === (marking = [marks.pattern, marks.first, marks.last].join());
    if (before?.text === next.text && isMarkedAlike) return;
    const [top, scrolled] = [firstInSight(), element.scrollTop];
    [file, lines] = [next, next.text.replace(/\n$/, "").split("\n")];
    element.ariaLabel = `Code of ${file.path}`;
    sheet.style.setProperty("--digits", Math.max(3, String(lines.length).length));
    sheet.style.setProperty(
      "--columns",
      lines.reduce((most, line) => Math.max(most, columns(line)), 0),
    );
    observer.disconnect();
    fill(
      sheet,
      band,
      spans(lines.length, file.chunk_lines).map((span) => block(span, marks)),
    );
    if (!before) element.scrollTo(0, 0);
    else if (scrolled)
      element.scrollTop = scrolled + (lineMap(before.text, file.text)(top) - top) * LINE_PIXELS;
  }

  async function paint(entries) {
    const blocks = entries.filter((entry) => entry.isIntersecting).map((entry) => entry.target);
    blocks.forEach((block) => observer.unobserve(block));
    await fetchTokens(blocks.map((block) => contents.get(block).piece));
    for (const block of blocks) {
      const { piece, start, marks } = contents.get(block);
      const patternAt = (line) => (marks.first <= line && line <= marks.last ? marks.pattern : null);
      const coloured = tokensOf(piece).map((tokens, at) => [lineOf(tokens, patternAt(start + at + 1)), "\n"]);
      fill(block.querySelector("code"), coloured);
    }
  }

  function block([start, end], marks) {
    const text = lines.slice(start, end).map(shortened).join("\n");
    const numbers = Array.from({ length: end - start }, (_, at) => start + at + 1).join("\n");
    const onclick = (event) => choose(lineAt(event), event.shiftKey);
    const made = el(
      ".block",
      { "--count": end - start },
      el("pre.numbers", { "aria-hidden": "true", onclick }, numbers),
      el("pre", el("code", text)),
    );
    contents.set(made, { piece: [file.language, text], start, marks });
    observer.observe(made);
    return made;
  }

  const lineAt = ({ clientY }) => 1 + Math.floor((clientY - sheet.getBoundingClientRect().top) / LINE_PIXELS);

  const firstInSight = () => 1 + Math.floor(element.scrollTop / LINE_PIXELS);

  function choose(line, isExtending) {
    cursor = Math.max(1, Math.min(line, lines.length));
    if (!(isExtending && anchor)) anchor = cursor;
    isChoosing = true;
    onSpan([Math.min(anchor, cursor), Math.max(anchor, cursor)]);
    isChoosing = false;
  }

  function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const isInSight =
      cursor >= firstInSight() - 1 && cursor < firstInSight() + element.clientHeight / LINE_PIXELS;
    choose(cursor && (isInSight || event.shiftKey) ? cursor + step : firstInSight(), event.shiftKey);
    const top = sheet.offsetTop + (cursor - 1) * LINE_PIXELS;
    const lowest = top + 2 * LINE_PIXELS - element.clientHeight;
    element.scrollTop = Math.max(lowest, Math.min(element.scrollTop, top - LINE_PIXELS));
  }

  /** This shades some lines. If it `reveals` them, they are brought into sight unless they are. */
  function select(first, last, reveals) {
    const isOurs = first === Math.min(anchor, cursor) && last === Math.max(anchor, cursor);
    if (!isOurs) [anchor, cursor] = [first, last];
    band.hidden = !(first >= 1 && first <= lines.length);
    if (band.hidden) return;
    band.style.setProperty("--first", first - 1);
    band.style.setProperty("--count", Math.min(last, lines.length) - first + 1);
    const top = (first - 1) * LINE_PIXELS - element.scrollTop;
    const height = Math.min((last - first + 1) * LINE_PIXELS, element.clientHeight / 2);
    if (!reveals || isChoosing) return;
    if (top < 0 || top + height > element.clientHeight)
      element.scrollTop = sheet.offsetTop + (first - 1 - LINES_ABOVE) * LINE_PIXELS;
  }

  return { element, show, select, lineAt, lineCount: () => lines.length };
}

function shortened(line) {
  const text = line.replace(/\r$/, "");
  if (text.length <= MAX_LINE_CHARACTERS) return text;
  return `${text.slice(0, MAX_LINE_CHARACTERS).toWellFormed()} … (the line goes on)`;
}

/** This is an upper bound on columns: a tab takes up to four, and many letters beyond Latin take two. */
function columns(line) {
  const text = shortened(line);
  return text.length + 3 * (text.match(/\t/g)?.length ?? 0) + (text.match(/[^\0-\u04ff]/g)?.length ?? 0);
}

/** Blocks begin where chunks do, which is never inside a string or a comment that is not huge. */
function spans(count, chunkLines) {
  const starts = new Set(chunkLines);
  const found = [];
  let start = 0;
  for (let end = 1; end <= count; end++) {
    const size = end - start;
    if (end === count || size === MAX_BLOCK_LINES || (size >= MIN_BLOCK_LINES && starts.has(end + 1))) {
      found.push([start, end]);
      start = end;
    }
  }
  return found;
}

/** A dependency's file is found through the project that has it installed. */
export function fileRequest({ repo_name, dependency, path }, project) {
  return dependency
    ? { repo: project, dependency, package: repo_name, path }
    : { repo: repo_name ?? project, path };
}

/** "12-30" and "12" each become two numbers, which are 0 if the text names no lines. */
export function spanOf(lines) {
  const [, first = 0, last = first] = String(lines).match(/^(\d+)(?:-(\d+))?$/) ?? [];
  return [Math.min(first, last), Math.max(first, last)];
}

export const spanText = (span) => (span ? [...new Set(span)].join("-") : "");
