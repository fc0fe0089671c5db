// The packages that a project has installed, and which of them can be searched.

import { addressOf } from "../address.js";
import { Actions } from "../actions.js";
import { el, number, patch, setValue } from "../dom.js";
import { Live } from "../live.js";
import { filterField, notice, page, table, tag } from "../parts/widgets.js";
import { followStatus, inScope, isOpen, status } from "../status.js";

const MAX_ROWS = 300;
const STATES = {
  not_installed: "not installed",
  own: "this project",
  linked: "linked elsewhere",
  no_source: "no source on disk",
  unknown_version: "version unknown",
};

export function dependenciesView(life) {
  const live = new Live(life, (answer) => list((reply = answer)));
  const actions = new Actions(list, () => live.refresh());
  const field = filterField("Filter packages", "containing");
  const [everything, output] = [el("div"), el(".output")];
  let [shown, project, reply, progress] = [null, null, null, ""];

  function show(parameters) {
    shown = parameters;
    setValue(field, parameters.containing);
    follow();
  }

  function follow() {
    if (!shown || !status.state) return;
    const scope = inScope(shown.repo);
    project = scope.length === 1 && scope[0].status !== "published" ? scope[0].path : null;
    const now = JSON.stringify([status.snapshots, status.jobs.map((job) => [job.job_id, job.status])]);
    const hasMovedOn = progress !== (progress = now);
    if (!project) {
      live.stop();
      reply = { hint: "Dependencies belong to one checkout. Choose a repository at the top of the page." };
    } else if (!live.ask("dependencies", { path: project }) && hasMovedOn) live.refresh();
    list();
  }

  const change = (operation, name) => actions.control(name, operation, { names: [name], path: project });

  function row(each) {
    const name = `${each.type}:${each.name}`;
    const [isInstalled, isIndexed] = [each.state === "installed", each.chunks !== null];
    const isRunning = status.jobs.some((job) => isOpen(job) && job.repo_path === project);
    const isIndexing = !isIndexed && (actions.isPending(name) || (each.added && isInstalled && isRunning));
    const button = (title, operation) =>
      el(
        "button.small",
        { "aria-label": `${title} ${each.name}`, "data-key": title, ...change(operation, name) },
        title,
      );
    const search = { href: addressOf("search", { dependency: name }), "aria-label": `Search ${each.name}` };
    const state = isIndexed
      ? tag("indexed", "good")
      : tag(STATES[each.state] ?? each.state, isInstalled && "busy");
    const cells = [
      [el("strong", each.name), !each.direct && el("span.summary", " indirect")],
      el("code", each.version),
      each.type.replace("_", " "),
      isIndexing ? tag("indexing", "busy") : state,
      isIndexed && number(each.chunks),
      el(
        ".actions",
        isIndexed && el("a.button.small", search, "Search"),
        isInstalled && !isIndexed && !isIndexing && button("Index", "add-dependencies"),
        each.added && button("Remove", "remove-dependencies"),
      ),
    ];
    return { key: name, cells };
  }

  function list() {
    const packages = reply?.packages;
    patch(
      everything,
      packages && el("button.primary", change("add-dependencies", "*"), "Index all direct ones"),
    );
    if (!packages) return patch(output, reply && notice(reply));
    const wanted = field.value.trim().toLowerCase();
    const matches = packages.filter((each) => each.name.toLowerCase().includes(wanted));
    matches.sort((a, b) => (b.state === "installed") - (a.state === "installed"));
    const why = wanted ? "No package has such a name." : "No manifest of this project declares a package.";
    const columns = ["Package", "Version", "Type", "State", "Chunks", ""];
    patch(
      output,
      matches.length
        ? table("Dependencies", columns, matches.slice(0, MAX_ROWS).map(row))
        : notice({ status: "empty", hint: why }),
      matches.length > MAX_ROWS &&
        el("p.summary", `${number(matches.length - MAX_ROWS)} more. Filter to find them.`),
    );
  }

  // No index shows that a package was installed, which is done in another window.
  addEventListener("focus", () => live.refresh(), { signal: life });
  followStatus(follow, life);
  const lead = "Search the version of a package that this project has installed. Nothing is downloaded.";
  const element = page("Dependencies", lead, el(".row", field, everything), actions.messages, output);
  return { element, show };
}
