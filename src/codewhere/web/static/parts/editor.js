// A file opens in the user's editor through the editor's own URL scheme.

import { el } from "../dom.js";
import { icon } from "./icons.js";

const STORED = "codewhere.editor";

function byPath(scheme) {
  return (file, line) => {
    const path = file.startsWith("/") ? file : `/${file.replaceAll("\\", "/")}`;
    const encoded = path
      .split("/")
      .map(encodeURIComponent)
      .join("/")
      .replace(/^(\/\w)%3A/, "$1:");
    return `${scheme}://file${encoded}:${line}`;
  };
}

const byQuery = (scheme) => (file, line) => `${scheme}://open?file=${encodeURIComponent(file)}&line=${line}`;

const EDITORS = new Map([
  ["VS Code", byPath("vscode")],
  ["Cursor", byPath("cursor")],
  ["Zed", byPath("zed")],
  ["IntelliJ IDEA", byQuery("idea")],
  ["PyCharm", byQuery("pycharm")],
  ["WebStorm", byQuery("webstorm")],
  ["PhpStorm", byQuery("phpstorm")],
  ["GoLand", byQuery("goland")],
]);

const chosen = () => (EDITORS.has(localStorage.getItem(STORED)) ? localStorage.getItem(STORED) : "VS Code");

export const editorAddress = (file, line) => EDITORS.get(chosen())(file, line);

/** A published repository gets nothing, since its files have no place on the disk. */
export function editorControl(file, line) {
  if (!/^(\w:)?[\\/]/.test(file)) return null;
  const link = el(
    "a.button",
    { href: editorAddress(file, line) },
    icon("editor"),
    el("span", "Open in editor"),
  );
  const options = [...EDITORS.keys()].map((name) => el("option", { selected: name === chosen() }, name));
  function choose(event) {
    localStorage.setItem(STORED, event.target.value);
    event.target.previousSibling.href = editorAddress(file, line);
  }
  return el(".joined", link, el("select", { "aria-label": "Editor", onchange: choose }, options));
}
