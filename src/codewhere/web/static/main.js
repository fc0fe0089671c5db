// This module starts the page, and shows the view that the address names.

import { current, lastAddressOf, rememberAddress, visit } from "./address.js";
import { el, fill, isTyping } from "./dom.js";
import { storedKey, takeKeyFromAddress } from "./key.js";
import { header } from "./parts/header.js";
import { applyTheme } from "./parts/theme.js";
import { refreshStatus } from "./status.js";
import { changesView } from "./views/changes.js";
import { cypherView } from "./views/cypher.js";
import { dependenciesView } from "./views/dependencies.js";
import { fileView } from "./views/file.js";
import { graphView } from "./views/graph.js";
import { lockView } from "./views/lock.js";
import { repositoriesView } from "./views/repositories.js";
import { routesView } from "./views/routes.js";
import { searchView } from "./views/search.js";
import { skippedView } from "./views/skipped.js";
import { unusedView } from "./views/unused.js";

// A view is made with a signal that ends when it is left. It has an `element`, and `show(parameters)`.
const VIEWS = new Map([
  ["search", searchView],
  ["file", fileView],
  ["graph", graphView],
  ["routes", routesView],
  ["changes", changesView],
  ["unused", unusedView],
  ["cypher", cypherView],
  ["repositories", repositoriesView],
  ["dependencies", dependenciesView],
  ["skipped", skippedView],
]);

const main = el("main", { tabindex: -1 });
let shown = null;

function route() {
  if (takeKeyFromAddress()) return location.reload();
  if (!shown) return;
  const { view: name, parameters } = current();
  rememberAddress();
  // Nothing that a view has said of one repository is left on show for another.
  if (name !== shown.name || parameters.repo !== shown.repo) {
    const isChoosing = name === shown.name && document.activeElement.matches("header select");
    shown.life?.abort();
    const life = new AbortController();
    shown = { name, repo: parameters.repo, life, view: (VIEWS.get(name) ?? searchView)(life.signal) };
    fill(main, shown.view.element);
    if (!isChoosing) (main.querySelector("[data-focus]") ?? main).focus();
  }
  const subject = parameters.q || parameters.symbol || parameters.path;
  document.title = [subject?.slice(0, 80), name[0].toUpperCase() + name.slice(1), "codewhere"]
    .filter(Boolean)
    .join(" · ");
  shown.view.show(parameters);
}

function lock() {
  if (document.querySelector(".lock")) return;
  shown?.life?.abort();
  shown = null;
  fill(document.body, lockView());
  document.querySelector("input").focus();
}

function focusSearch(event) {
  const isSlash = event.key === "/" && !isTyping(event) && !event.ctrlKey && !event.metaKey;
  if (!shown || !(isSlash || (event.key === "k" && (event.ctrlKey || event.metaKey)))) return;
  event.preventDefault();
  if (shown.name !== "search") visit(lastAddressOf("search"));
  main.querySelector("[data-focus]").focus();
  main.querySelector("[data-focus]").select();
}

function start() {
  applyTheme();
  takeKeyFromAddress();
  addEventListener("locked", lock);
  addEventListener("hashchange", route);
  addEventListener("keydown", focusSearch);
  addEventListener("focus", () => shown && refreshStatus());
  if (!storedKey()) return lock();
  shown = {};
  fill(document.body, header(), main);
  route();
  refreshStatus();
}

start();
