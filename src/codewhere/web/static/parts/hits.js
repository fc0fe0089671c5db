// One hit in the list: its name, its place, and the lines of it that match best.

import { fileAddress } from "../address.js";
import { el } from "../dom.js";
import { lineOf, marked, tokensOf } from "./tokens.js";
import { kindBadge, pathLabel, tag } from "./widgets.js";

const SNIPPET_LINES = 3;

export function titleOf(hit) {
  const owner = hit.context.slice(hit.context.indexOf(":") + 1);
  return hit.symbol ? [owner, hit.symbol].filter(Boolean).join(".") : hit.path.split("/").pop();
}

/** This finds where the snippet starts. The whole chunk is coloured, or a lexer would miss what is a string. */
export function snippetOf(hit, pattern) {
  const lines = hit.code.split("\n");
  const worth = lines.map((line) => new Set(pattern && line.toLowerCase().match(pattern)).size);
  const declaration = hit.symbol
    ? lines.findIndex((line) => hit.signature.startsWith(line.trim() || "\n"))
    : -1;
  if (declaration >= 0) worth[declaration] += 1.5;
  const best = worth.reduce((top, value, at) => (value > worth[top] ? at : top), 0);
  const start = Math.max(0, Math.min(best, lines.length - SNIPPET_LINES));
  return { start, piece: [hit.language, hit.code] };
}

/** A hit's key stays the same when lines are added above it. */
export function withKeys(hits) {
  const nameOf = (hit) => [hit.repo_name, hit.path, titleOf(hit)].join(":");
  const inOrder = hits.toSorted((a, b) => parseInt(a.lines) - parseInt(b.lines));
  const namesakes = Map.groupBy(inOrder, nameOf);
  return hits.map((hit) => ({ ...hit, key: `${nameOf(hit)} ${namesakes.get(nameOf(hit)).indexOf(hit)}` }));
}

export function hitBody(hit, pattern, showsRepository) {
  const { start, piece } = hit.snippet;
  const rows = tokensOf(piece)
    .map((tokens, at) => ({
      line: hit.code_line + at,
      tokens,
      text: tokens.map(([, text]) => text).join(""),
    }))
    .slice(start)
    .filter(({ text }) => text.trim())
    .slice(0, SNIPPET_LINES);
  const indent = Math.min(...rows.map(({ text }) => text.search(/\S/)));
  return [
    el(
      ".hit-head",
      kindBadge(hit.type),
      el("span.name", marked(titleOf(hit), pattern)),
      showsRepository && tag(hit.repo_name),
      pathLabel(hit.path),
    ),
    el(
      ".snippet",
      rows.map(({ line, tokens }) =>
        el(
          "div",
          el("span.number", { "aria-hidden": "true" }, line),
          el("code", lineOf(outdented(tokens, indent), pattern)),
        ),
      ),
    ),
  ];
}

export const hitAddress = (hit) => fileAddress(hit, hit.lines);

function outdented(tokens, count) {
  return tokens.map(([style, text]) => {
    const kept = text.slice(count);
    count -= text.length - kept.length;
    return [style, kept];
  });
}
