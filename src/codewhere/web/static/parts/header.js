// The bar at the top: views, the repository in scope, and what the server is busy with.

import { addressOf, current, go, lastAddressOf } from "../address.js";
import { el, fill } from "../dom.js";
import { forgetKey } from "../key.js";
import { followStatus, inScope, isOpen, repositories, status } from "../status.js";
import { icon } from "./icons.js";
import { themeButton } from "./theme.js";
import { describe, iconButton } from "./widgets.js";

const TABS = [
  "Search",
  "Graph",
  "Routes",
  "Changes",
  "Unused",
  "Cypher",
  "Repositories",
  "Dependencies",
  "Skipped",
];
// These parameters point into one repository's answer. The query and the filters suit any.
const PLACES = ["in", "hit", "limit", "offset", "open", "at", "only", "of", "folder"];
// The first of these states that a repository in scope has is the one to tell.
const STATES = [
  ["missing", "error", "Folder missing"],
  ["outdated", "error", "Out of date"],
  ["not_indexed", "", "No index"],
  ["ready", "ready", "Up to date"],
  ["published", "ready", "As published"],
];

export function header() {
  const links = TABS.map((title) => el("a", title));
  const scope = el("select", { "aria-label": "Repository", onchange: () => changeScope(scope.value) });
  const activity = el("a.activity");
  let listed = "";

  function update() {
    const { view, parameters } = current();
    for (const link of links) {
      const name = link.textContent.toLowerCase();
      link.href = name === view ? addressOf(name) : lastAddressOf(name);
      link.ariaCurrent = name === view ? "page" : null;
    }
    const choices = scopes(parameters.repo);
    if (listed !== (listed = JSON.stringify(choices))) {
      fill(
        scope,
        choices.map(([value, title]) => el("option", { value }, title)),
      );
    }
    scope.value = parameters.repo ?? "";
    [activity.dataset.state, activity.textContent] = state(parameters.in ?? parameters.repo);
    activity.href = addressOf("repositories");
  }

  addEventListener("hashchange", update);
  followStatus(update);
  return el(
    "header.bar",
    el("a.brand", { href: "#/search" }, el("img", { src: "static/icon.svg", alt: "" }), "codewhere"),
    el("nav", { "aria-label": "Views" }, links),
    el(".tools", activity, scope, themeButton(), iconButton(icon("lock"), "Forget the key", lockPage)),
  );
}

function lockPage() {
  forgetKey();
  location.reload();
}

function changeScope(repo) {
  const { view, parameters } = current();
  const kept = Object.entries(parameters).filter(([name]) => !PLACES.includes(name));
  if (view === "file") go("search", { repo });
  else go(view, { ...Object.fromEntries(kept), repo });
}

function scopes(chosen) {
  const own = repositories().find((each) => each.path === status.root);
  const others = repositories().filter((each) => each !== own);
  const choices = [
    ["", own?.repo_name ?? "All repositories"],
    ...others.map((each) => [each.repo_name, each.repo_name]),
  ];
  if (chosen === "*" || (own && others.length)) choices.push(["*", "All repositories"]);
  if (chosen && !choices.some(([value]) => value === chosen)) choices.push([chosen, chosen]);
  return choices;
}

function state(repo) {
  if (status.failure) return ["error", status.failure.code === "unreachable" ? "Offline" : "Error"];
  if (!status.state) return ["", ""];
  const busy = status.jobs.find(isOpen) ?? repositories().find((each) => each.progress);
  if (busy) return ["busy", `${busy.repo_name}: ${describe(busy.progress)}`];
  const scope = inScope(repo).length ? inScope(repo) : inScope(current().parameters.repo);
  return STATES.find(([name]) => scope.some((each) => each.status === name))?.slice(1) ?? ["", "No index"];
}
