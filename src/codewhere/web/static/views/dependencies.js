// The packages that a project has installed, and which of them can be searched.

import { addressOf, amend } from "../address.js";
import { Latest, call } from "../api.js";
import { el, fill, number, setValue } from "../dom.js";
import { followOverview, inScope, isOpen, overview, refreshOverview } from "../overview.js";
import { notice, page, table, tag, textField } from "../parts/widgets.js";

const MAX_ROWS = 300;
const STATES = { not_installed: "not installed", own: "this project", linked: "linked elsewhere" };

export function dependenciesView(life) {
  const latest = new Latest();
  const oninput = () => amend({ containing: field.value }, { replace: true });
  const field = textField({
    "aria-label": "Filter packages",
    placeholder: "Filter packages",
    "data-focus": true,
    oninput,
  });
  const everything = el(
    "button.primary",
    { onclick: () => change("add-dependencies", "*") },
    "Index all direct ones",
  );
  const [messages, output] = [el("div"), el(".output")];
  const pending = new Set();
  let [shown, project, reply, asked] = [null, null, null, ""];

  function show(parameters) {
    shown = parameters;
    setValue(field, parameters.containing);
    follow();
    list();
  }

  function follow() {
    if (!shown || !overview.state) return;
    const scope = inScope(shown.repo);
    project = scope.length === 1 ? scope[0].path : null;
    everything.disabled = !project;
    if (
      asked !==
      (asked = JSON.stringify([project, overview.jobs.filter(isOpen).length, overview.jobs[0]?.job_id]))
    )
      load();
  }

  function load() {
    if (project) return latest.ask("dependencies", { path: project }, (answer) => list((reply = answer)));
    latest.restart();
    reply = { hint: "Dependencies belong to one project. Choose a repository at the top of the page." };
    list();
  }

  async function change(operation, name) {
    pending.add(name);
    list();
    setTimeout(refreshOverview, 300);
    const answer = await call(operation, { names: [name], path: project });
    pending.delete(name);
    fill(messages, notice(answer));
    await load();
    field.focus();
  }

  function row(each) {
    const name = `${each.type}:${each.name}`;
    const indexed = reply.indexed.find(
      (it) => it.type === each.type && it.name === each.name && it.version === each.version,
    );
    const isReady = indexed?.status === "ready";
    const isPending = pending.has(name) || (pending.has("*") && each.direct && each.installed && !isReady);
    const button = (title, operation) =>
      el(
        "button.small",
        {
          "aria-label": `${title} ${each.name}`,
          disabled: isPending,
          onclick: () => change(operation, name),
        },
        title,
      );
    const search = el(
      "a.button.small",
      { href: addressOf("search", { dependency: name }), "aria-label": `Search ${each.name}` },
      "Search",
    );
    const state = isReady
      ? tag("indexed", "good")
      : tag(STATES[each.state] ?? each.state, each.installed && "busy");
    return [
      [el("strong", each.name), !each.direct && el("span.summary", " indirect")],
      el("code", each.version),
      each.type.replace("_", " "),
      isPending ? tag("indexing", "busy") : state,
      isReady && number(indexed.chunks_count),
      each.installed &&
        el(
          ".actions",
          isReady ? [search, button("Remove", "remove-dependencies")] : button("Index", "add-dependencies"),
        ),
    ];
  }

  function list() {
    if (!reply?.detected) return fill(output, reply && notice(reply));
    const wanted = field.value.trim().toLowerCase();
    const matches = reply.detected.filter((each) => each.name.toLowerCase().includes(wanted));
    matches.sort((a, b) => b.installed - a.installed);
    const why = wanted ? "No package has such a name." : "No manifest of this project declares a package.";
    fill(
      output,
      matches.length
        ? table(
            "Dependencies",
            ["Package", "Version", "Type", "State", "Chunks", ""],
            matches.slice(0, MAX_ROWS).map(row),
          )
        : notice({ status: "empty", hint: why }),
      matches.length > MAX_ROWS &&
        el("p.summary", `${number(matches.length - MAX_ROWS)} more. Filter to find them.`),
    );
  }

  life.addEventListener("abort", () => latest.restart());
  followOverview(follow, life);
  const lead = "Search the version of a package that this project has installed. Nothing is downloaded.";
  return { element: page("Dependencies", lead, el(".row", field, everything), messages, output), show };
}
