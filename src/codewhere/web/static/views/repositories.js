// The repositories and their jobs, live.

import { Actions } from "../actions.js";
import { el, patch } from "../dom.js";
import { card } from "../parts/card.js";
import { ago, notice, page, statusTag, submitting, table, textField, working } from "../parts/widgets.js";
import { followStatus, isOpen, refreshStatus, repositories, status } from "../status.js";

export function repositoriesView(life) {
  const actions = new Actions(update);
  const [cards, jobs, renamings] = [el(".cards"), el("div"), el(".messages")];
  const folder = textField({ "aria-label": "Folder", placeholder: "A folder on the server", required: true });
  const name = textField({ "aria-label": "Name", placeholder: "Name (optional)" });
  const exclude = textField({ "aria-label": "Exclude", placeholder: "Exclude, as in private/, *.log" });
  let editing = {};

  /** A repository with no name of its own goes by its folder's, and gives way to one that takes that. */
  async function add() {
    const before = new Map(repositories().map((each) => [each.path, each.repo_name]));
    const body = {
      path: folder.value.trim(),
      name: name.value.trim(),
      excludes: exclude.value.split(/[,，、]/),
    };
    if (!(await actions.send("add", "index", body))?.success) return;
    form.reset();
    const renamed = repositories().filter(
      ({ path, repo_name }) => (before.get(path) ?? repo_name) !== repo_name,
    );
    const hint = renamed.map(
      (each) => `${before.get(each.path)} at ${each.path} is now called ${each.repo_name}.`,
    );
    patch(renamings, notice({ hint: hint.join(" ") }));
  }

  function edit(path, kind) {
    editing = { [path]: kind };
    update();
    cards.querySelector("form :is(input, [type=button])")?.focus();
  }

  function update() {
    const problem =
      status.failure ??
      (status.state && !repositories().length && { hint: "There is no repository yet. Add a folder." });
    patch(
      cards,
      problem && notice(problem),
      repositories().map((each) => card(each, actions, editing[each.path], (kind) => edit(each.path, kind))),
    );
    const rows = status.jobs.map((job) => jobRow(job, actions));
    patch(
      jobs,
      rows.length > 0 && [
        el("h2", "Jobs"),
        table("Jobs", ["Repository", "Status", "Progress", "Started", "Time", ""], rows),
      ],
    );
  }

  const form = el(
    "form.row",
    { onsubmit: submitting(add) },
    folder,
    name,
    exclude,
    el("button.primary", "Add repository"),
  );
  const lead = "Each answer is checked against the disk, so an index needs no upkeep.";
  followStatus(update, life);
  return {
    element: page("Repositories", lead, form, actions.messages, renamings, cards, jobs),
    show: refreshStatus,
  };
}

function jobRow(job, actions) {
  const cells = [
    el("strong", job.repo_name),
    statusTag(job.status),
    isOpen(job)
      ? working(job.progress)
      : el("span.summary", job.message || (job.status === "completed" && "Brought up to date.")),
    ago(job.created_at),
    `${job.elapsed_seconds.toFixed(1)}\u00a0s`,
    isOpen(job) &&
      el("button.small", actions.control(job.job_id, "cancel", { job_id: job.job_id }), "Cancel"),
  ];
  return { key: job.job_id, cells };
}
