// The repositories and jobs, kept current for as long as the page is visible.

import { call } from "./api.js";

const BUSY_MILLISECONDS = 700;
const IDLE_MILLISECONDS = 4000;

/** A `change` event fires when any field differs from before. */
export const overview = Object.assign(new EventTarget(), {
  root: null,
  state: null,
  jobs: [],
  failure: null,
});

let timer;
let known = "";

export const isOpen = (job) => job.status === "queued" || job.status === "running";

export const repositories = () => overview.state?.repositories ?? [];

/** A request with this `repo` sees these repositories. */
export function inScope(repo) {
  if (repo === "*" || !(repo || overview.root)) return repositories();
  return repositories().filter((each) => (repo ? each.repo_name === repo : each.path === overview.root));
}

export async function refreshOverview() {
  const reply = await call("overview");
  const text = JSON.stringify(reply);
  if (text !== known) {
    known = text;
    Object.assign(overview, reply.success ? { ...reply, failure: null } : { failure: reply });
    overview.dispatchEvent(new Event("change"));
  }
  clearTimeout(timer);
  if (reply.code === "unauthorized") return;
  const isBusy =
    overview.jobs.some(isOpen) || repositories().some((each) => each.status !== "ready" && each.progress);
  timer = setTimeout(refreshWhenVisible, isBusy ? BUSY_MILLISECONDS : IDLE_MILLISECONDS);
}

function refreshWhenVisible() {
  if (document.hidden) document.addEventListener("visibilitychange", refreshOverview, { once: true });
  else refreshOverview();
}

/** `show` is called now and after each change, until `signal` ends. */
export function followOverview(show, signal) {
  overview.addEventListener("change", show, { signal });
  show();
}

/** `reload` is called whenever an index has moved on, until `signal` ends. */
export function followEdits(reload, signal) {
  const snapshots = () =>
    repositories()
      .map((each) => each.snapshot)
      .join();
  let before = snapshots();
  function compare() {
    const now = snapshots();
    if (before && before !== now) reload();
    before = now;
  }
  overview.addEventListener("change", compare, { signal });
}
