// The repositories and their jobs, live.

import { addressOf } from "../address.js";
import { call } from "../api.js";
import { el, fill, number } from "../dom.js";
import { followOverview, isOpen, overview, refreshOverview, repositories } from "../overview.js";
import {
  ago,
  describe,
  notice,
  page,
  progressBar,
  submitting,
  table,
  tag,
  textField,
} from "../parts/widgets.js";

const TONES = {
  ready: "good",
  completed: "good",
  indexing: "busy",
  running: "busy",
  queued: "busy",
  outdated: "warning",
  missing: "bad",
  failed: "bad",
};

export function repositoriesView(life) {
  const [cards, jobs, messages] = [el(".cards"), el("div"), el("div")];
  const folder = textField({ "aria-label": "Folder", placeholder: "A folder on the server", required: true });
  const name = textField({ "aria-label": "Name", placeholder: "Name (optional)" });
  const exclude = textField({ "aria-label": "Exclude", placeholder: "Exclude, as in private/, *.log" });

  async function act(operation, body) {
    const reply = await call(operation, body);
    fill(messages, !reply.success && notice(reply));
    await refreshOverview();
    return reply.success;
  }

  async function add() {
    const body = { path: folder.value.trim(), name: name.value.trim(), excludes: exclude.value.split(",") };
    if (await act("index", body)) form.reset();
  }

  function update() {
    const focused = document.activeElement.dataset.key;
    const problem =
      overview.failure ??
      (overview.state && !repositories().length && { hint: "There is no repository yet. Add a folder." });
    fill(
      cards,
      problem && notice(problem),
      repositories().map((each) => card(each, act)),
    );
    const rows = overview.jobs.map((job) => jobRow(job, act));
    fill(
      jobs,
      rows.length > 0 && [
        el("h2", "Jobs"),
        table("Jobs", ["Repository", "Status", "Progress", "Started", "Time", ""], rows),
      ],
    );
    if (focused)
      [...element.querySelectorAll("[data-key]")].find((each) => each.dataset.key === focused)?.focus();
  }

  const form = el(
    "form.row",
    { onsubmit: submitting(add) },
    folder,
    name,
    exclude,
    el("button.primary", "Add repository"),
  );
  const element = page(
    "Repositories",
    "Each answer is checked against the disk, so an index needs no upkeep.",
    form,
    messages,
    cards,
    jobs,
  );
  followOverview(update, life);
  return { element, show: refreshOverview };
}

function card(state, act) {
  const { repo_name, path, status, total_chunks, vectors_count, progress } = state;
  const isRoot = path === overview.root;
  const repo = isRoot ? "" : repo_name;
  const figure = (label, value) => el("div", el("dt", label), el("dd", value));
  const vectors =
    overview.state.code_db.model === "off"
      ? "off"
      : `${Math.floor((100 * vectors_count) / (total_chunks || 1))}%`;
  const index = (body) => act("index", isRoot ? body : { path, ...body });
  const refresh = {
    "data-key": `index ${path}`,
    "aria-label": `Index ${repo_name}`,
    onclick: () => index({}),
  };
  return el(
    "article.card",
    { "aria-label": repo_name },
    el(
      "header",
      el("h2", el("a", { href: addressOf("search", { repo }), "data-key": `search ${path}` }, repo_name)),
      tag(status, TONES[status]),
    ),
    el("p.location", { title: path }, path),
    el(
      "dl.figures",
      figure("Files", number(state.indexed_files)),
      figure("Chunks", number(total_chunks)),
      figure("Vectors", vectors),
      figure(
        "Skipped",
        el(
          "a",
          { href: addressOf("skipped", { repo }), "data-key": `skipped ${path}` },
          number(state.skipped.count),
        ),
      ),
    ),
    state.excludes.length > 0 &&
      el(
        ".chips.excludes",
        el("span.summary", "Excluded"),
        state.excludes.map((glob) => excludeChip(glob, path, () => index({ no_excludes: [glob] }))),
      ),
    el(
      "footer",
      progress
        ? working(progress)
        : el("span.summary", state.updated_at ? ["Updated ", ago(state.updated_at)] : ""),
      status !== "published" && el("button.small", refresh, "Index now"),
    ),
  );
}

function excludeChip(glob, path, onclick) {
  const takeOut = { "data-key": `exclude ${path} ${glob}`, "aria-label": `Stop excluding ${glob}`, onclick };
  return el("span.chip", glob, el("button.plain", takeOut, "×"));
}

const working = (progress) => el(".working", progressBar(progress), el("span.summary", describe(progress)));

function jobRow(job, act) {
  const cancel = { "data-key": job.job_id, onclick: () => act("cancel", { job_id: job.job_id }) };
  return [
    el("strong", job.repo_name),
    tag(job.status, TONES[job.status]),
    isOpen(job)
      ? working(job.progress)
      : el("span.summary", job.message || (job.status === "completed" && "Brought up to date.")),
    ago(job.created_at),
    `${job.elapsed_seconds.toFixed(1)}\u00a0s`,
    isOpen(job) && el("button.small", cancel, "Cancel"),
  ];
}
