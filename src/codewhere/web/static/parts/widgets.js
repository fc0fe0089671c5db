// Small pieces that several views use.

import { amend, amendByTyping } from "../address.js";
import { counted, el, number } from "../dom.js";
import { icon } from "./icons.js";

const FAMILIES = {
  function: "function method macro prototype",
  type: "class interface struct enum trait object type impl extension",
  value: "constant variable field property",
};
const TONES = {
  good: "ready completed",
  busy: "indexing running queued",
  warning: "outdated",
  bad: "missing failed",
};
const TITLES = { empty: "Nothing found.", indexing: "Still indexing." };

/** Kinds of one family share a colour. */
export const familyOf = (kind) => groupOf(kind, FAMILIES) ?? "other";

const groupOf = (word, groups) => Object.keys(groups).find((each) => groups[each].split(" ").includes(word));

export const kindBadge = (kind) =>
  el("span.kind", { "data-family": familyOf(kind), title: kind, role: "img", "aria-label": kind }, kind[0]);

export const tag = (text, tone) => el("span.tag", { "data-tone": tone }, text.replaceAll("_", " "));

export const statusTag = (status) => tag(status, groupOf(status, TONES));

export const iconButton = (picture, label, onclick) =>
  el("button.icon", { type: "button", title: label, "aria-label": label, onclick }, picture);

export const textField = (attributes) =>
  el("input", {
    type: "text",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    ...attributes,
  });

/** What is typed here goes into one `parameter` of the address, and the list starts at its top again. */
export function filterField(label, parameter, placeholder = label) {
  const oninput = ({ target }) => amendByTyping(target, { [parameter]: target.value, offset: "" });
  return textField({ "aria-label": label, placeholder, "data-focus": true, oninput });
}

export function submitting(action) {
  return (event) => {
    event.preventDefault();
    action();
  };
}

/** Hints put commands between backticks. */
export const prose = (text) => text.split("`").map((part, at) => (at % 2 ? el("code", part) : part));

/** A notice shows a reply's error, status and hint, if it has any, and then a `remedy`. */
export function notice(reply, remedy) {
  const title = reply.error ?? reply.title ?? TITLES[reply.status];
  const text = reply.hint || reply.message;
  if (!title && !text) return null;
  return el(
    ".notice",
    { "data-status": reply.status, role: reply.error ? "alert" : "status" },
    icon("notice"),
    el(
      "div",
      title && el("strong", title, " "),
      prose(text ?? ""),
      remedy && [" ", remedy],
      reply.progress && progressBar(reply.progress),
    ),
  );
}

export function describe({ phase, current_file, total_files, progress_pct }) {
  if (phase === "parsing") return `${number(current_file)} of ${counted(total_files, "file")}`;
  return progress_pct ? `${phase}, ${Math.round(progress_pct)}%` : phase;
}

export const progressBar = (progress) =>
  el("progress", { max: 100, value: progress.progress_pct || null, "aria-label": describe(progress) });

export const working = (progress) =>
  el(".working", progressBar(progress), el("span.summary", describe(progress)));

export const blank = (picture, title, ...rest) => el(".blank", icon(picture), el("h2", title), rest);

export const page = (title, lead, ...rest) =>
  el(".page", el(".sheet", el("h1", title), el("p.lead", prose(lead)), rest));

/** A part of a page, which is left out if it has nothing to count. */
export const section = (title, total, content) =>
  total > 0 &&
  el("section.output", { "data-key": title }, el("h3", title, " ", el("span.count", number(total))), content);

/** A row is its cells, or `{ key, cells }` if it has controls that must stay with it. */
export function table(label, columns, rows) {
  const head = el(
    "tr",
    columns.map((column) => el("th", { scope: "col" }, column)),
  );
  const body = rows.map((row) =>
    el(
      "tr",
      { "data-key": row.key },
      (row.cells ?? row).map((cell, at) => el("td", { "data-label": columns[at] }, cell)),
    ),
  );
  return el(".table", el("table", { "aria-label": label }, el("thead", head), el("tbody", body)));
}

export function pager(offset, count, total, size) {
  const step = (title, to, isPossible) =>
    el(
      "button",
      { "aria-disabled": !isPossible && "true", onclick: () => isPossible && amend({ offset: to, hit: "" }) },
      title,
    );
  return el(
    ".pager",
    el(
      "span.summary",
      { role: "status" },
      `${number(offset + 1)}–${number(offset + count)} of ${number(total)}`,
    ),
    total > count && [
      step("Previous", Math.max(0, offset - size), offset > 0),
      step("Next", offset + size, offset + count < total),
    ],
  );
}

/** Definitions to choose from, each a link to `addressOf(definition)`. */
export function definitionList(label, definitions, addressOf, showsRepository) {
  const link = (each) =>
    el(
      "a",
      { href: addressOf(each) },
      kindBadge(each.type),
      el("span.name", each.name),
      showsRepository && tag(each.repo_name),
      each.path && pathLabel(`${each.path}:${each.line}`),
    );
  return definitions?.length > 0 && el("nav.choices", { "aria-label": label }, definitions.map(link));
}

/** A path's folders are toned down. */
export function pathLabel(path) {
  const cut = path.lastIndexOf("/", path.length - 2) + 1;
  return el(
    "span.path",
    { title: path },
    el("span.folders", path.slice(0, cut)),
    el("span.leaf", path.slice(cut)),
  );
}

export function ago(timestamp) {
  const seconds = (Date.now() - Date.parse(timestamp)) / 1000;
  const [unit, length] =
    [
      ["day", 86400],
      ["hour", 3600],
      ["minute", 60],
    ].find(([, each]) => seconds >= each) ?? [];
  const words = unit ? `${counted(Math.floor(seconds / length), unit)} ago` : "just now";
  return el("time", { datetime: timestamp, title: new Date(timestamp).toLocaleString() }, words);
}
