// Search as you type: a list of hits, and the chosen one's file beside it.

import { amend, amendByTyping, wholeNumber } from "../address.js";
import { pause } from "../api.js";
import { counted, el, isTyping, number, patch } from "../dom.js";
import { Live } from "../live.js";
import { editorAddress } from "../parts/editor.js";
import { hitAddress, hitBody, snippetOf, withKeys } from "../parts/hits.js";
import { icon } from "../parts/icons.js";
import { spanOf } from "../parts/listing.js";
import { overview } from "../parts/overview.js";
import { preview } from "../parts/preview.js";
import { cheatSheet, searchFields, showFields, welcome } from "../parts/prompt.js";
import { fetchTokens, patternOf } from "../parts/tokens.js";
import { describe, notice, pager } from "../parts/widgets.js";
import { inScope, status } from "../status.js";

const PAGE = 20;
const MAX_HITS = 200;
const PAGE_OF_LINES = 100;
// A keystroke waits this long for the next, and a list this long for its colours.
const TYPING_MILLISECONDS = 40;
const COLOUR_MILLISECONDS = 80;

export function searchView(life) {
  const live = new Live(life, arrive);
  const pane = preview(life);
  const list = el(".hits", { id: "hits", role: "listbox", "aria-label": "Results" });
  const [notices, footer, greeting] = [el(".notices"), el(".more-hits"), el(".output")];
  const survey = overview(life);
  const start = el(".start", el(".sheet", greeting, survey.element, cheatSheet()));
  const summary = el("span.summary", { role: "status" });
  const column = el(".column", notices, list, footer);
  const results = el(".results", column, pane.element);
  const fields = searchFields((event) => typed(event.target));
  let [shown, request, reply, hits, chosen, pattern] = [{}, {}, {}, [], 0, null];
  let [timer, askedAt, isExtending] = [0, 0, false];
  let whenListed = null; // A key that was pressed before the hits came acts on them when they do.

  const isBusy = () => element.ariaBusy === "true";

  function typed(field) {
    clearTimeout(timer);
    live.stop();
    [whenListed, isExtending, element.ariaBusy] = [null, false, "true"];
    timer = setTimeout(() => {
      const values = Object.fromEntries(Object.entries(fields).map(([name, each]) => [name, each.value]));
      amendByTyping(field, { ...values, hit: "", limit: "", offset: "" });
    }, TYPING_MILLISECONDS);
  }

  function show(parameters) {
    shown = parameters;
    showFields(fields, parameters);
    const { q = "", repo, path, language, kind, dependency, match } = parameters;
    const limit = match ? PAGE_OF_LINES : Math.min(wholeNumber(parameters.limit) || PAGE, MAX_HITS);
    const offset = match && wholeNumber(parameters.offset);
    request = { query: match ? q : q.trim(), repo, path, language, kind, dependency, match, limit, offset };
    [start.hidden, results.hidden] = [Boolean(request.query), !request.query];
    if (!request.query) {
      live.stop();
      present({}, [], false);
    } else if (live.ask("search", request)) [askedAt, element.ariaBusy] = [performance.now(), "true"];
    else if (!isBusy() && wantedHit() !== chosen) choose(wantedHit(), false);
    greet();
  }

  const wantedHit = () => Math.min(wholeNumber(shown.hit), Math.max(0, hits.length - 1));

  async function arrive(answer, { signal, isRefresh }) {
    const isPastTheEnd = answer.total_matches && !answer.results.length;
    if (isPastTheEnd) return amend({ offset: "" }, { replace: true });
    const took = isRefresh ? reply.took : `${number(Math.round(performance.now() - askedAt))} ms`;
    pattern = patternOf(request.query, request.match);
    const found = withKeys(answer.results ?? []).map((hit) => ({
      ...hit,
      dependency: request.dependency,
      snippet: snippetOf(hit, pattern),
    }));
    const coloured = fetchTokens(
      found.map((hit) => hit.snippet.piece),
      signal,
    );
    const isInTime = await Promise.race([coloured.then(() => true), pause(COLOUR_MILLISECONDS)]);
    if (signal.aborted) return;
    present({ ...answer, took }, found, isRefresh || isExtending);
    if (!isInTime) coloured.then(() => signal.aborted || paint());
  }

  /** A list that is `continued`, after an edit or for more results, stays on the hit that was chosen. */
  function present(answer, found, continued) {
    const kept = continued ? found.findIndex((hit) => hit.key === hits[chosen]?.key) : -1;
    [reply, hits, isExtending, element.ariaBusy] = [answer, found, false, "false"];
    fields.q.ariaExpanded = String(hits.length > 0);
    results.classList.toggle("bare", !hits.length);
    const isOutdated = reply.notices?.some((each) => each.code.startsWith("index_"));
    patch(
      notices,
      notice({ ...reply, title: reply.status === "weak" && !isOutdated ? "Weak match." : null }),
    );
    patch(summary, hits.length > 0 && `${tally(reply)} · ${reply.took}`);
    patch(footer, hits.length > 0 && wayOn());
    choose(kept < 0 ? wantedHit() : kept, kept >= 0);
    if (chosen !== wantedHit()) move(chosen);
    if (hits.length) whenListed?.();
    if (reply.status !== "indexing") whenListed = null;
  }

  function wayOn() {
    if (request.match) return pager(reply.offset, hits.length, reply.total_matches, request.limit);
    const hasMore = hits.length >= request.limit && request.limit < MAX_HITS;
    return hasMore && el("button", { onclick: extend }, "More results");
  }

  function extend() {
    isExtending = true;
    amend({ limit: Math.min(MAX_HITS, request.limit + 2 * PAGE) }, { replace: true });
  }

  const paint = () => patch(list, hits.map(option));

  function option(hit, at) {
    function onclick(event) {
      const isModified = event.ctrlKey || event.metaKey || event.shiftKey;
      if (isModified || at === chosen || !pane.element.offsetWidth) return;
      event.preventDefault(); // The first click previews, and the second opens.
      move(at);
      fields.q.focus();
    }
    const state = { id: `hit-${at}`, "data-key": hit.key, "aria-selected": String(at === chosen) };
    return el(
      "a.hit",
      { role: "option", tabindex: -1, href: hitAddress(hit), onclick, ...state },
      hitBody(hit, pattern, reply.spans_repositories),
    );
  }

  function choose(at, isSame) {
    chosen = at;
    paint();
    fields.q.setAttribute("aria-activedescendant", hits.length ? `hit-${at}` : "");
    pane.show(hits[at], pattern, isSame);
    if (isSame) return;
    if (at) list.children[at].scrollIntoView({ block: "nearest" });
    else column.scrollTop = 0;
  }

  const move = (at) => amend({ hit: Math.max(0, Math.min(at, hits.length - 1)) }, { replace: true });

  function actionOf({ key, ctrlKey, metaKey }) {
    if (key === "ArrowDown" || key === "ArrowUp") return () => move(chosen + (key === "ArrowUp" ? -1 : 1));
    if (key !== "Enter") return null;
    if (!(ctrlKey || metaKey)) return () => (location.hash = hitAddress(hits[chosen]));
    return () => (location.href = editorAddress(hits[chosen].file, spanOf(hits[chosen].lines)[0]));
  }

  function press(event) {
    if (event.isComposing) return;
    if (event.key === "Escape") {
      if (event.target !== fields.q) return fields.q.focus();
      fields.q.value = "";
      return typed(fields.q);
    }
    const action = actionOf(event);
    const isOurs =
      event.target.matches("input") || !(isTyping(event) || event.target.closest("a, button, .listing"));
    if (!action || !isOurs || !(request.query || isBusy())) return;
    event.preventDefault();
    const earlier = whenListed;
    if (isBusy()) whenListed = () => (earlier?.(), action());
    else if (hits.length) action();
    else if (event.key === "Enter") live.refresh();
  }

  function greet() {
    const scope = inScope(shown.repo);
    const building = scope.find((each) => each.status === "indexing");
    const waiting = building && {
      status: "indexing",
      hint: `${building.repo_name}: ${describe(building.progress)}.`,
      progress: building.progress,
    };
    patch(greeting, welcome(scope), waiting && notice(waiting));
    // Looking must not start a first build, so the overview waits until there is an index.
    const isShown = !start.hidden && scope.some((each) => each.snapshot);
    const isBuilt = scope.every((each) => each.snapshot || each.status === "missing");
    survey.show(isShown && isBuilt ? { repo: shown.repo, path: shown.folder } : null);
    if (waiting && isBusy()) patch(notices, notice(waiting));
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
  life.addEventListener("abort", () => clearTimeout(timer));
  status.addEventListener("change", greet, { signal: life });
  return { element, show };
}

const tally = ({ results, total_matches, total_files }) =>
  total_matches
    ? `${counted(total_matches, "line")} in ${counted(total_files, "file")}`
    : counted(results.length, "result");
