// A whole file with line numbers. It is cut into blocks, and only those in sight are laid out and coloured.

import { el, fill } from "../dom.js";
import { fetchTokens, lineOf, tokensOf } from "./tokens.js";

const MIN_BLOCK_LINES = 80;
const MAX_BLOCK_LINES = 500;
const MAX_LINE_CHARACTERS = 5000;
const LINE_PIXELS = 20; // This must equal --line in the style sheet.
const LINES_ABOVE = 4;

/** `patternAt(line)` gives the words to mark there. `onLine(line, event)` follows a click on a number. */
export function listing(file, { patternAt, onLine }) {
  const lines = file.text.replace(/\n$/, "").split("\n");
  const band = el(".band", { hidden: true });
  const sheet = el(".lines");
  const element = el(
    ".listing",
    { tabindex: 0, role: "region", "aria-label": `Code of ${file.path}` },
    sheet,
  );
  const contents = new WeakMap();
  const observer = new IntersectionObserver(paint, { root: element, rootMargin: "400px 0px" });

  async function paint(entries) {
    const blocks = entries.filter((entry) => entry.isIntersecting).map((entry) => entry.target);
    blocks.forEach((block) => observer.unobserve(block));
    await fetchTokens(blocks.map((block) => contents.get(block).piece));
    for (const block of blocks) {
      const { piece, first } = contents.get(block);
      const coloured = tokensOf(piece).map((tokens, at) => [lineOf(tokens, patternAt?.(first + at)), "\n"]);
      fill(block.querySelector("code"), coloured);
    }
  }

  function block([start, end]) {
    const shown = lines.slice(start, end).map(shortened);
    const numbers = el(
      "pre.numbers",
      { "aria-hidden": "true" },
      shown.map((_, at) => start + at + 1).join("\n"),
    );
    const made = el(".block", numbers, el("pre", el("code", shown.join("\n"))));
    numbers.onclick = (event) => onLine(start + 1 + Math.floor(event.offsetY / LINE_PIXELS), event);
    made.style.setProperty("--count", shown.length);
    contents.set(made, { piece: [file.language, shown.join("\n")], first: start + 1 });
    observer.observe(made);
    return made;
  }

  sheet.style.setProperty("--digits", Math.max(3, String(lines.length).length));
  sheet.style.setProperty(
    "--columns",
    lines.reduce((most, line) => Math.max(most, columns(line)), 0),
  );
  fill(sheet, band, spans(lines.length, file.chunk_lines).map(block));

  /** This shades some lines, and brings them into sight unless they are. */
  function select(first, last = first) {
    band.hidden = !(first >= 1 && first <= lines.length);
    if (band.hidden) return;
    band.style.setProperty("--first", first - 1);
    band.style.setProperty("--count", Math.min(last, lines.length) - first + 1);
    const top = (first - 1) * LINE_PIXELS - element.scrollTop;
    const height = Math.min((last - first + 1) * LINE_PIXELS, element.clientHeight / 2);
    if (top >= 0 && top + height <= element.clientHeight) return;
    element.scrollTop = sheet.offsetTop + (first - 1 - LINES_ABOVE) * LINE_PIXELS;
  }

  return { element, select, lineCount: lines.length };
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
    ? { repo: project, dependency, path: `${repo_name}/${path}` }
    : { repo: repo_name ?? project, path };
}

/** "12-30" and "12" each become two numbers. */
export function spanOf(lines = "") {
  const [first, last = first] = String(lines).split("-").map(Number);
  return [first, Math.max(first, last)];
}
