// The repositories and jobs, kept current for as long as the page is visible.

import { call } from "./api.js";

const BUSY_MILLISECONDS = 700;
const IDLE_MILLISECONDS = 2500;

/** A `poll` event follows each reply, and a `change` event if any field differs from before. */
export const status = Object.assign(new EventTarget(), {
  root: null,
  state: null,
  jobs: [],
  snapshots: {},
  failure: null,
  askedAt: 0,
});

let timer;
let known = "";

export const isOpen = (job) => job.status === "queued" || job.status === "running";

export const repositories = () => status.state?.repositories ?? [];

/** A request with this `repo` sees these repositories. */
export function inScope(repo) {
  if (repo === "*" || !(repo || status.root)) return repositories();
  return repositories().filter((each) => (repo ? each.repo_name === repo : each.path === status.root));
}

export async function refreshStatus() {
  const askedAt = performance.now();
  const reply = await call("status");
  if (askedAt < status.askedAt) return;
  status.askedAt = askedAt;
  if (known !== (known = JSON.stringify(reply))) {
    Object.assign(status, reply.success ? { ...reply, failure: null } : { failure: reply });
    status.dispatchEvent(new Event("change"));
  }
  status.dispatchEvent(new Event("poll"));
  clearTimeout(timer);
  if (reply.code === "unauthorized") return;
  const isBusy =
    status.jobs.some(isOpen) || repositories().some((each) => each.status !== "ready" && each.progress);
  timer = setTimeout(refreshWhenVisible, isBusy ? BUSY_MILLISECONDS : IDLE_MILLISECONDS);
}

function refreshWhenVisible() {
  if (document.hidden) document.addEventListener("visibilitychange", refreshStatus, { once: true });
  else refreshStatus();
}

/** `show` is called now and after each change, until `signal` ends. */
export function followStatus(show, signal) {
  status.addEventListener("change", show, { signal });
  show();
}
