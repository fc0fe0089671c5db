// Search as you type: a list of hits, and the chosen one's file beside it.

import { amend } from "../address.js";
import { Latest, pause } from "../api.js";
import { counted, el, fill, isTyping, number, setValue } from "../dom.js";
import { followEdits, followOverview, inScope } from "../overview.js";
import { editorAddress } from "../parts/editor.js";
import { hitAddress, hitBody, snippetOf } from "../parts/hits.js";
import { icon } from "../parts/icons.js";
import { spanOf } from "../parts/listing.js";
import { preview } from "../parts/preview.js";
import { searchFields, welcome } from "../parts/prompt.js";
import { fetchTokens, patternOf } from "../parts/tokens.js";
import { describe, notice } from "../parts/widgets.js";

const PAGE = 20;
const MAX_HITS = 200;
// A keystroke waits this long for the next, and a list this long for its colours.
const TYPING_MILLISECONDS = 40;
const COLOUR_MILLISECONDS = 80;

export function searchView(life) {
  const latest = new Latest();
  const pane = preview(life);
  const list = el(".hits", { id: "hits", role: "listbox", "aria-label": "Results" });
  const [notices, footer, summary] = [
    el(".notices"),
    el(".more-hits"),
    el("span.summary", { role: "status" }),
  ];
  const start = el(".start");
  const results = el(".results", el(".column", notices, list, footer), pane.element);
  const fields = searchFields(() => typed());
  let [shown, hits, chosen, pattern, asked, timer] = [{}, [], 0, null, null, 0];
  let opensWhenListed = false;

  function typed() {
    clearTimeout(timer);
    latest.restart();
    asked = null;
    opensWhenListed = false;
    element.ariaBusy = "true";
    timer = setTimeout(() => {
      const values = Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, field.value]));
      amend({ ...values, hit: "", limit: "" }, { replace: Boolean(shown.q && values.q) });
    }, TYPING_MILLISECONDS);
  }

  function show(parameters) {
    shown = parameters;
    const { q = "", repo, path, language, kind, dependency } = parameters;
    for (const name in fields) setValue(fields[name], parameters[name]);
    const request = {
      query: q.trim(),
      repo,
      path,
      language,
      kind,
      dependency,
      limit: Number(parameters.limit) || PAGE,
    };
    if (asked === (asked = JSON.stringify(request))) return choose(Number(parameters.hit) || 0);
    [start.hidden, results.hidden] = [Boolean(request.query), !request.query];
    element.ariaBusy = String(Boolean(request.query));
    greet();
    if (!request.query) {
      latest.restart();
      return present({ results: [] }, request, [], "");
    }
    const began = performance.now();
    latest.ask("search", request, async (reply, signal) => {
      const took = `${number(Math.round(performance.now() - began))} ms`;
      pattern = patternOf(request.query);
      const snippets = (reply.results ?? []).map((hit) => snippetOf(hit, pattern));
      const coloured = fetchTokens(
        snippets.map(({ piece }) => piece),
        signal,
      );
      const isInTime = await Promise.race([coloured.then(() => true), pause(COLOUR_MILLISECONDS)]);
      if (signal.aborted) return;
      present(reply, request, snippets, took);
      if (!isInTime) coloured.then(() => signal.aborted || paint(reply, snippets));
    });
  }

  function askAgain() {
    if (element.ariaBusy === "true") return;
    asked = null;
    show(shown);
  }

  function present(reply, request, snippets, took) {
    hits = (reply.results ?? []).map((hit) => ({ ...hit, dependency: request.dependency }));
    element.ariaBusy = "false";
    fields.q.ariaExpanded = String(hits.length > 0);
    results.classList.toggle("bare", !hits.length);
    fill(notices, notice(reply));
    fill(summary, hits.length > 0 && `${counted(hits.length, "result")} · ${took}`);
    fill(list, hits.map(option));
    paint(reply, snippets);
    const more = () => amend({ limit: Math.min(MAX_HITS, request.limit + 2 * PAGE) }, { replace: true });
    fill(
      footer,
      hits.length >= request.limit &&
        request.limit < MAX_HITS &&
        el("button", { onclick: more }, "More results"),
    );
    chosen = -1;
    choose(Number(shown.hit) || 0);
    if (opensWhenListed && hits.length) location.hash = hitAddress(hits[0]);
    opensWhenListed = false;
  }

  function option(hit, at) {
    function onclick(event) {
      const isModified = event.ctrlKey || event.metaKey || event.shiftKey;
      if (isModified || at === chosen || !pane.element.offsetWidth) return;
      event.preventDefault(); // The first click previews, and the second opens.
      move(at);
      fields.q.focus();
    }
    return el("a.hit", { id: `hit-${at}`, role: "option", tabindex: -1, href: hitAddress(hit), onclick });
  }

  function paint(reply, snippets) {
    hits.forEach((hit, at) =>
      fill(list.children[at], hitBody(hit, snippets[at], pattern, reply.spans_repositories)),
    );
  }

  function choose(wanted) {
    const at = Math.max(0, Math.min(wanted, hits.length - 1));
    if (at === chosen) return;
    chosen = at;
    [...list.children].forEach((each, position) => (each.ariaSelected = String(position === at)));
    fields.q.setAttribute("aria-activedescendant", hits.length ? `hit-${at}` : "");
    if (at) list.children[at].scrollIntoView({ block: "nearest" });
    else list.parentElement.scrollTop = 0;
    pane.show(hits[at], pattern);
  }

  const move = (at) => amend({ hit: Math.max(0, Math.min(at, hits.length - 1)) }, { replace: true });

  function press(event) {
    const isOurs =
      event.target === fields.q || !(isTyping(event) || event.target.closest("a, button, .listing"));
    const isBusy = element.ariaBusy === "true";
    if (event.isComposing) return;
    if (event.key === "Escape") {
      if (event.target === fields.q) fields.q.value = "";
      fields.q.focus();
      return fields.q.value || typed();
    }
    if (!isOurs) return;
    if (event.key === "Enter" && isBusy) opensWhenListed = true;
    else if (isBusy || !hits.length) return;
    else if (event.key === "ArrowDown" || event.key === "ArrowUp")
      move(chosen + (event.key === "ArrowUp" ? -1 : 1));
    else if (event.key !== "Enter") return;
    else if (event.ctrlKey || event.metaKey)
      location.href = editorAddress(hits[chosen].file, spanOf(hits[chosen].lines)[0]);
    else location.hash = hitAddress(hits[chosen]);
    event.preventDefault();
  }

  function greet() {
    const scope = inScope(shown.repo);
    const building = scope.find((each) => each.status === "indexing");
    const waiting = building && {
      status: "indexing",
      hint: `${building.repo_name}: ${describe(building.progress)}.`,
      progress: building.progress,
    };
    fill(start, welcome(scope), waiting && notice(waiting));
    if (waiting && element.ariaBusy === "true") fill(notices, notice(waiting));
  }

  const { q, ...filters } = fields;
  const element = el(
    ".search",
    el(
      ".query-bar",
      { role: "search" },
      el("label.query", icon("search"), q, summary, el("kbd", { "aria-hidden": "true" }, "/")),
      el(".filters", Object.values(filters)),
    ),
    start,
    results,
  );
  addEventListener("keydown", press, { signal: life });
  life.addEventListener("abort", () => {
    clearTimeout(timer);
    latest.restart();
  });
  followOverview(greet, life);
  followEdits(askAgain, life);
  return { element, show };
}
