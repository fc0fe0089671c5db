// Colours for code, which the server works out, and marks on the words that were searched for.

import { call } from "../api.js";
import { el } from "../dom.js";

const MAX_PIECE_CHARACTERS = 100_000;
const MAX_REMEMBERED = 600;
const FILLER = new Set(
  "the and are for how does what where when which who why with that this from its".split(" "),
);

const remembered = new Map();
const keyOf = ([language, text]) => `${language}\n${text}`;

/** A piece is a language and a text. */
export async function fetchTokens(pieces, signal) {
  const wanted = pieces.filter(
    (piece) => piece[1].length <= MAX_PIECE_CHARACTERS && !remembered.has(keyOf(piece)),
  );
  if (!wanted.length) return;
  const reply = await call("highlight", { pieces: wanted }, signal);
  reply.pieces?.forEach((lines, at) => remembered.set(keyOf(wanted[at]), lines));
  for (const oldest of remembered.keys()) if (remembered.size > MAX_REMEMBERED) remembered.delete(oldest);
}

/** Each line is a list of `[style, text]` pairs. They have no style until `fetchTokens` has brought them. */
export function tokensOf(piece) {
  const lines = remembered.get(keyOf(piece));
  return lines?.length ? lines : piece[1].split("\n").map((line) => [["", line]]);
}

/** The pattern matches the query's words, less their endings. It is null if none is worth marking. */
export function patternOf(query, match) {
  if (match) return exactPattern(query, match);
  const words = query.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
  const telling = words.filter((word) => words.length === 1 || !(FILLER.has(word) || /^\w\w?$/.test(word)));
  const stems = telling.slice(0, 20).map((word) => `${word}|${word.replace(/(?<=.{4})(ing|ed|es|s)$/, "")}`);
  return stems.length ? new RegExp(`(${stems.join("|")})`, "giu") : null;
}

/** A regular expression gets no marks, since the browser's engine could take minutes over one. */
function exactPattern(query, match) {
  const literal = query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  if (match === "regex" && literal !== query) return null;
  return new RegExp(`(${literal})`, query === query.toLowerCase() ? "giu" : "gu");
}

export function marked(text, pattern) {
  return pattern ? text.split(pattern).map((part, at) => (at % 2 ? el("mark", part) : part)) : text;
}

/** A match may span several tokens, so it is sought in the whole line. */
export function lineOf(tokens, pattern) {
  const matches = pattern
    ? [
        ...tokens
          .map(([, text]) => text)
          .join("")
          .matchAll(pattern),
      ]
    : [];
  const edges = matches.flatMap((match) => [match.index, match.index + match[0].length]);
  let [at, next] = [0, 0];
  return tokens.map(([style, text]) => {
    const [start, end, parts] = [at, at + text.length, []];
    while (at < end) {
      while (edges[next] <= at) next++;
      const part = text.slice(at - start, (at = Math.min(edges[next] ?? end, end)) - start);
      parts.push(next % 2 ? el("mark", part) : part);
    }
    return style ? el(`span.t-${style}`, parts) : parts;
  });
}
