// The fields of a search, and what is shown while they are empty.

import { counted, el, number, setValue } from "../dom.js";
import { textField } from "./widgets.js";

const MATCHES = { "": "Best hits", text: "Exact text", regex: "Regex" };
const KINDS = [
  "function",
  "method",
  "class",
  "interface",
  "type",
  "constant",
  "variable",
  "module",
  "section",
];

export function searchFields(oninput) {
  const filter = (label, title) => textField({ "aria-label": label, placeholder: label, title, oninput });
  return {
    q: textField({
      "aria-label": "Search code",
      placeholder: "A name, or what the code does",
      role: "combobox",
      "aria-controls": "hits",
      "aria-expanded": "false",
      "data-focus": true,
      oninput,
    }),
    match: el(
      "select",
      { "aria-label": "Match", oninput },
      Object.entries(MATCHES).map(([value, title]) => el("option", { value }, title)),
    ),
    path: filter("Path", "A folder, a part of a path or a glob. A leading ! excludes."),
    language: filter("Language", "Names or extensions, such as python or ts"),
    kind: el(
      "select",
      { "aria-label": "Kind", oninput },
      el("option", { value: "" }, "Any kind"),
      KINDS.map((kind) => el("option", kind)),
    ),
    dependency: filter("Dependency", "A package that is indexed under Dependencies, or * for all"),
  };
}

/** An address may name kinds that the menu does not list, such as `struct`. */
export function showFields(fields, parameters) {
  for (const [name, field] of Object.entries(fields)) {
    const value = parameters[name] ?? "";
    if (field.options && ![...field.options].some((each) => each.value === value))
      field.append(el("option", value));
    setValue(field, value);
  }
}

export function welcome(scope) {
  const files = scope.reduce((sum, each) => sum + each.indexed_files, 0);
  const where = scope.length === 1 ? scope[0].repo_name : `${number(scope.length)} repositories`;
  return el("h2", files ? `Search ${counted(files, "file")} in ${where}` : "Search code");
}

export function cheatSheet() {
  const row = (term, meaning) => [el("dt", term), el("dd", meaning)];
  const keys = (...names) => names.map((name) => el("kbd", name));
  return el(
    ".cheats",
    el(
      "dl",
      row(el("code", "where are retries limited"), "What it does"),
      row(el("code", "parse_config"), "A name"),
      row(el("code", "src/app.py:main"), "One definition"),
      row(el("code", "src/app.py:120"), "What is at a line"),
    ),
    el(
      "dl",
      row(keys("↑", "↓"), "Choose a result"),
      row(keys("Enter"), "Open it"),
      row(keys("Ctrl", "Enter"), "Open it in the editor"),
      row(keys("Esc"), "Clear, or go back"),
    ),
  );
}
