// A question that a view keeps answered. Each reply names the snapshots that it was read from, and is
// asked for again when the server has others.

import { call, pause } from "./api.js";
import { repositories, status } from "./status.js";

const RETRY_MILLISECONDS = 500;
// These failures pass by themselves, so the question is put again after each poll.
const PASSING = new Set(
  "unreachable busy cancelled not_found not_indexed no_repository unknown_repository storage_failed".split(
    " ",
  ),
);

export class Live {
  #show;
  #onStale;
  #controller = new AbortController();
  #question = null;
  #answer = null;

  /**
   * `show(reply, { signal, isRefresh })` gets only the newest question's replies. With `onStale`, a reply that
   * is out of date is reported and not replaced.
   */
  constructor(life, show, { onStale } = {}) {
    this.#show = show;
    this.#onStale = onStale ?? (() => this.refresh());
    status.addEventListener("poll", () => this.#check(), { signal: life });
    life.addEventListener("abort", () => this.stop());
  }

  /** This says whether the question was new. The same one is not sent twice. */
  ask(name, body) {
    if (JSON.stringify(this.#question) === JSON.stringify([name, body])) return false;
    this.#question = [name, body];
    this.#send(false);
    return true;
  }

  /** The answer on show also answers this question, which is the one to put from now on. */
  rephrase(name, body) {
    this.#question = [name, body];
  }

  refresh() {
    if (this.#question) this.#send(Boolean(this.#answer));
  }

  stop() {
    this.#controller.abort();
    this.#question = this.#answer = null;
  }

  async #send(isRefresh) {
    this.#controller.abort();
    const { signal } = (this.#controller = new AbortController());
    const scope = scopeState();
    this.#answer = null;
    while (!signal.aborted) {
      const reply = await call(...this.#question, signal);
      if (signal.aborted) return;
      const isFinal = reply.status !== "indexing";
      if (isFinal) this.#answer = { reply, scope: scope ?? scopeState(), at: performance.now() };
      // What is on show stays while an edit is indexed. The header says that work is going on.
      if (isFinal || !isRefresh) await this.#show(reply, { signal, isRefresh });
      if (isFinal) return;
      await pause(RETRY_MILLISECONDS);
    }
  }

  #check() {
    const answer = this.#answer;
    // A page's first question is put beside its first poll, whose scope is therefore the answer's.
    if (answer) answer.scope ??= scopeState();
    if (!answer || status.failure || status.askedAt < answer.at) return;
    const read = Object.entries(answer.reply.snapshots ?? {});
    const hasMovedOn = read.some(([name, snapshot]) => (status.snapshots[name] ?? snapshot) !== snapshot);
    if (PASSING.has(answer.reply.code)) this.refresh();
    else if (hasMovedOn || answer.scope !== scopeState()) this.#onStale();
  }
}

/** This changes when a repository comes, goes, is renamed or is published anew. */
function scopeState() {
  const stateOf = (each) => ({ missing: "missing", published: each.snapshot })[each.status];
  return (
    status.state && JSON.stringify(repositories().map((each) => [each.repo_name, each.path, stateOf(each)]))
  );
}
