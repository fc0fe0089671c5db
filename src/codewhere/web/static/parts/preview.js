// The file of the chosen hit, beside the list.

import { current, fileAddress, graphAddress } from "../address.js";
import { el, number, patch } from "../dom.js";
import { Live } from "../live.js";
import { editorControl } from "./editor.js";
import { hitAddress } from "./hits.js";
import { icon } from "./icons.js";
import { fileRequest, listing, spanOf, spanText } from "./listing.js";
import { notice, pathLabel } from "./widgets.js";

export function preview(life) {
  const live = new Live(life, (reply) => draw((file = reply)));
  const [head, notices, neighbours] = [el(".pane-head"), el(".notices"), el(".neighbours")];
  const code = listing({ onSpan: (span) => (location.hash = fileAddress(hit, spanText(span))) });
  const element = el("section.preview", { "aria-label": "Preview" }, head, notices, code.element, neighbours);
  let [hit, pattern, file, reveals] = [null, null, null, false];

  /** With `isSame`, it is the hit on show as an edit has left it, and the code is not scrolled. */
  function show(chosen, marks, isSame) {
    [hit, pattern] = [chosen, marks];
    reveals ||= !isSame;
    if (!hit) return live.stop();
    if (live.ask("file", fileRequest(hit, current().parameters.repo))) file = null;
    else if (isSame) live.refresh();
    else if (file) draw();
  }

  function draw() {
    const [first, last] = spanOf(hit.lines);
    patch(notices, !file.file && notice(file));
    code.show(file.file ? file : null, { pattern, first, last });
    if (!file.file) return;
    const graph = graphAddress(hit.repo_name, `${hit.path}:${definitionLine(file, hit) ?? first}`);
    patch(
      head,
      el("a.title", { href: hitAddress(hit) }, pathLabel(hit.path)),
      hit.symbol && !hit.dependency && el("a.button", { href: graph }, icon("graph"), "Graph"),
      editorControl(hit.file, first),
    );
    patch(neighbours, side("Called by", hit, hit.callers, graph), side("Calls", hit, hit.callees, graph));
    code.select(first, last, reveals);
    reveals = false;
  }

  return { element, show };
}

/** A chunk may hold several small definitions, or be a part of a long one. */
function definitionLine(file, hit) {
  const [first, last] = spanOf(hit.lines);
  return file.symbols.find((each) => each.name === hit.symbol && each.last_line >= first && each.line <= last)
    ?.line;
}

function side(title, hit, neighbours, graph) {
  if (!neighbours?.total) return null;
  const more = neighbours.total - neighbours.main.length;
  return el(
    "div",
    el("span.label", title),
    neighbours.main.map(({ symbol, path, line }) =>
      el("a.chip", { href: fileAddress({ ...hit, path }, line), title: path }, symbol),
    ),
    more > 0 && el("a.summary", { href: !hit.dependency && graph }, `${number(more)} more`),
  );
}
