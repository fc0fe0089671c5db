// One file, with its outline.

import { amend, fileAddress, graphAddress, lastAddressOf } from "../address.js";
import { counted, el, isTyping, patch } from "../dom.js";
import { Live } from "../live.js";
import { editorControl } from "../parts/editor.js";
import { followSpan, symbolAt } from "../parts/edits.js";
import { icon } from "../parts/icons.js";
import { fileRequest, listing, spanOf, spanText } from "../parts/listing.js";
import { followNames } from "../parts/names.js";
import { outline } from "../parts/outline.js";
import { blank, iconButton, notice, pathLabel, tag } from "../parts/widgets.js";

export function fileView(life) {
  const live = new Live(life, arrive);
  const [head, notices] = [el(".pane-head"), el(".notices")];
  const code = listing({
    onSpan: (span) => amend({ lines: spanText(span) }, { replace: true }),
    hasCursor: true,
  });
  const names = followNames(code, () => (file?.dependency ? null : file));
  const symbols = outline({ onLeave: leaveOutline, onChoose: () => isOutlineOpen() && leaveOutline() });
  // `last` outlasts the file, by which that is known if it moves or comes back.
  let [shown, file, last] = [{}, null, null];

  function show(parameters) {
    const isElsewhere = parameters.lines !== shown.lines;
    shown = parameters;
    names.close();
    if (!shown.path) {
      live.stop();
      return showNoFile(blank("file", "No file is chosen", el("p", "Open one from a search.")));
    }
    if (live.ask("file", request())) file = last = null;
    else if (file) point(isElsewhere);
  }

  function request() {
    const isKnown = last?.path === shown.path && last.repo_name === shown.in;
    return {
      ...fileRequest({ ...shown, repo_name: shown.in }, shown.repo),
      content_key: isKnown ? last.content_key : "",
    };
  }

  function arrive(reply) {
    if (!reply.file)
      return showNoFile(reply.status === "empty" ? absence(reply, shown, last) : notice(reply));
    const [before, span] = [last, spanOf(shown.lines)];
    file = last = { ...reply, dependency: shown.dependency };
    patch(notices, notice(reply));
    code.show(file);
    // The address takes the file's exact place, and the lines to which an edit has moved those chosen.
    const lines = before && span[0] ? spanText(followSpan(before, file, span)) : shown.lines;
    shown = { ...shown, in: file.repo_name, path: file.path, lines: lines || undefined };
    live.rephrase("file", request());
    amend(shown, { replace: true });
    if (!before) point(true);
    if (!before) code.element.focus({ preventScroll: true });
  }

  function showNoFile(message) {
    file = null;
    names.close();
    code.show(null);
    symbols.show(null);
    patch(head, shown.path && el("h1.title", pathLabel(shown.path)));
    patch(notices, message);
  }

  /** Only a step of the user's own `reveals` the lines. An edit scrolls nothing. */
  function point(reveals) {
    const [first, end] = spanOf(shown.lines);
    const symbol = symbolAt(file, first, end);
    const graph = graphAddress(file.repo_name, `${file.path}:${symbol?.line ?? ""}`);
    const folders = `${file.repo_name}/${file.path}`.replace(/[^/]*$/, "").replaceAll("/", " / ");
    const toggle = { "aria-expanded": String(isOutlineOpen()), onclick: toggleOutline };
    patch(
      head,
      el("h1.title", el("span.folders", folders), el("span.leaf", file.path.split("/").pop())),
      file.masked && tag("secrets masked", "warning"),
      el("span.summary", `${file.language} · ${counted(code.lineCount(), "line")}`),
      el("button.narrow", toggle, "Outline"),
      navigator.clipboard &&
        iconButton(icon("copy"), "Copy the path", () => navigator.clipboard.writeText(file.path)),
      !file.dependency &&
        el(
          "a.button",
          { href: graph },
          icon("graph"),
          el("span", symbol ? `Graph of ${symbol.name}` : "Graph"),
        ),
      editorControl(file.file, first || 1),
    );
    code.select(first, end, reveals);
    symbols.show(file, symbol);
    if (reveals) symbols.reveal();
  }

  function isOutlineOpen() {
    return element.classList.contains("outlined");
  }

  function toggleOutline() {
    element.classList.toggle("outlined");
    point(false);
    if (isOutlineOpen()) symbols.filter.focus();
  }

  function leaveOutline() {
    if (isOutlineOpen()) toggleOutline();
    code.element.focus({ preventScroll: true });
  }

  function press(event) {
    if (event.key !== "Escape" || event.defaultPrevented || isTyping(event)) return;
    if (names.element.hasChildNodes()) names.close();
    else location.hash = lastAddressOf("search");
  }

  const element = el(".file", head, symbols.element, el("section", notices, code.element, names.element));
  addEventListener("keydown", press, { signal: life });
  return { element, show };
}

/** `wasThere` says that the file has gone while it was on show. */
function absence({ path, elsewhere }, { dependency, lines }, wasThere) {
  const link = (place) =>
    el(
      "a",
      { href: fileAddress({ ...place, dependency }, place.has_same_text && lines) },
      pathLabel(`${place.repo_name}/${place.path}`),
      place.has_same_text && tag("same text", "good"),
    );
  const isAmbiguous = elsewhere.some((place) => place.path === path);
  const error = wasThere
    ? `${path} is gone.`
    : `There is ${isAmbiguous ? "more than one" : "no"} file ${path}.`;
  return [
    notice({ status: "weak", error, hint: elsewhere.length ? "It may be one of these." : "" }),
    elsewhere.length > 0 && el("nav.choices", { "aria-label": "Other files" }, elsewhere.map(link)),
  ];
}
