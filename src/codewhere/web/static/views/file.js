// One file, with its outline.

import { amend, fileAddress, graphAddress, lastAddressOf } from "../address.js";
import { Latest } from "../api.js";
import { counted, el, fill, isTyping, number } from "../dom.js";
import { followEdits } from "../overview.js";
import { editorControl } from "../parts/editor.js";
import { icon } from "../parts/icons.js";
import { fileRequest, listing, spanOf } from "../parts/listing.js";
import { iconButton, kindBadge, notice, tag, textField } from "../parts/widgets.js";

const MAX_OUTLINE_ROWS = 1500;

export function fileView(life) {
  const latest = new Latest();
  const [head, body] = [el(".pane-head"), el(".file-body")];
  const rows = el("nav.outline", { "aria-label": "Outline" });
  const filter = textField({
    "aria-label": "Filter the outline",
    placeholder: "Filter symbols",
    oninput: listSymbols,
  });
  let [shown, file, code, asked] = [{}, null, null, ""];

  function show(parameters) {
    shown = parameters;
    if (asked === (asked = JSON.stringify(request()))) return file && point();
    file = null;
    filter.value = "";
    load();
  }

  const request = () => fileRequest({ ...shown, repo_name: shown.in }, shown.repo);

  function load() {
    latest.ask("file", request(), (reply) => {
      if (file && reply.text === file.text) return;
      const scrolled = file && code.element.scrollTop;
      file = reply.file ? { ...reply, dependency: shown.dependency } : null;
      if (!file) {
        [head, rows].forEach((part) => fill(part));
        return fill(body, notice(reply));
      }
      code = listing(file, { onLine: pick });
      fill(body, notice(reply), code.element);
      listSymbols();
      point();
      if (scrolled === null) code.element.focus();
      else code.element.scrollTop = scrolled;
    });
  }

  function pick(line, event) {
    const anchor = (event.shiftKey && spanOf(shown.lines)[0]) || line;
    amend(
      { lines: anchor === line ? line : `${Math.min(anchor, line)}-${Math.max(anchor, line)}` },
      { replace: true },
    );
  }

  function point() {
    const [first, last] = spanOf(shown.lines);
    const exact = file.symbols.find((each) => each.first_line === first && each.last_line === last);
    const symbol =
      exact ?? file.symbols.findLast((each) => each.first_line <= first && first <= each.last_line);
    const graph = graphAddress(file.repo_name, `${file.path}:${symbol?.line ?? ""}`);
    code.select(first, last);
    fill(
      head,
      el(
        "h1.title",
        el("span.folders", `${file.repo_name} / ${file.path.replace(/[^/]*$/, "").replaceAll("/", " / ")}`),
        file.path.split("/").pop(),
      ),
      file.masked && tag("secrets masked", "warning"),
      el("span.summary", `${file.language} · ${counted(code.lineCount, "line")}`),
      navigator.clipboard &&
        iconButton(icon("copy"), "Copy the path", () => navigator.clipboard.writeText(file.path)),
      !file.dependency &&
        el("a.button", { href: graph }, icon("graph"), symbol ? `Graph of ${symbol.name}` : "Graph"),
      editorControl(file.file, first || 1),
    );
    for (const row of rows.querySelectorAll("a")) {
      row.ariaCurrent = row.dataset.position === String(file.symbols.indexOf(symbol)) ? "location" : null;
    }
    rows.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }

  function listSymbols() {
    if (!file) return;
    const depths = [];
    for (const symbol of file.symbols) depths.push(symbol.parent < 0 ? 0 : depths[symbol.parent] + 1);
    const wanted = filter.value.trim().toLowerCase();
    const matches = [...file.symbols.entries()].filter(([, symbol]) =>
      symbol.name.toLowerCase().includes(wanted),
    );
    const links = matches.slice(0, MAX_OUTLINE_ROWS).map(([position, symbol]) => {
      const href = fileAddress(file, `${symbol.first_line}-${symbol.last_line}`);
      const link = el(
        "a",
        { href, "data-position": position },
        kindBadge(symbol.type),
        el("span.name", symbol.name),
      );
      link.style.setProperty("--depth", wanted ? 0 : Math.min(depths[position], 6));
      return link;
    });
    const more = matches.length - links.length;
    fill(
      rows,
      links,
      !links.length && el("p", "No symbols."),
      more > 0 && el("p", `${number(more)} more. Filter to find them.`),
    );
  }

  function press(event) {
    const isInOutline = event.target === filter || rows.contains(event.target);
    if (event.key === "Escape" && !isTyping(event)) location.hash = lastAddressOf("search");
    else if (event.key === "Escape" && isInOutline) code?.element.focus();
    else if (event.key === "Enter" && event.target === filter) rows.querySelector("a")?.click();
    else if (isInOutline && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
      const stops = [filter, ...rows.querySelectorAll("a")];
      stops[stops.indexOf(event.target) + (event.key === "ArrowUp" ? -1 : 1)]?.focus();
      event.preventDefault();
    }
  }

  addEventListener("keydown", press, { signal: life });
  life.addEventListener("abort", () => latest.restart());
  followEdits(load, life);
  return {
    element: el(".file", el("aside", el(".pane-head", filter), rows), el("section", head, body)),
    show,
  };
}
