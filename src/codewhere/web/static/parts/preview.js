// The file of the chosen hit, beside the list.

import { current, fileAddress, graphAddress } from "../address.js";
import { Latest } from "../api.js";
import { el, fill, number } from "../dom.js";
import { editorControl } from "./editor.js";
import { hitAddress } from "./hits.js";
import { icon } from "./icons.js";
import { fileRequest, listing, spanOf } from "./listing.js";
import { notice, pathLabel } from "./widgets.js";

export function preview(life) {
  const element = el("section.preview", { "aria-label": "Preview" });
  const latest = new Latest();
  life.addEventListener("abort", () => latest.restart());

  function show(hit, pattern) {
    if (!hit) {
      latest.restart();
      return fill(element);
    }
    latest.ask("file", fileRequest(hit, current().parameters.repo), (file) => {
      if (!file.file) return fill(element, notice(file));
      const [first, last] = spanOf(hit.lines);
      const patternAt = (line) => (first <= line && line <= last ? pattern : null);
      const code = listing(file, { patternAt, onLine: (line) => (location.hash = fileAddress(hit, line)) });
      const graph = graphAddress(hit.repo_name, `${hit.path}:${definitionLine(file, hit) ?? first}`);
      const head = el(
        ".pane-head",
        el("a.title", { href: hitAddress(hit) }, pathLabel(hit.path)),
        hit.symbol && !hit.dependency ? el("a.button", { href: graph }, icon("graph"), "Graph") : null,
        editorControl(hit.file, first),
      );
      const sides = [side("Called by", hit, hit.callers, graph), side("Calls", hit, hit.callees, graph)];
      fill(element, head, code.element, sides.some(Boolean) && el(".neighbours", sides));
      code.select(first, last);
    });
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
