// Every call to the server ends in a reply with a `status`, also when it fails.

import { storedKey } from "./key.js";

const UNREACHABLE = {
  status: "error",
  code: "unreachable",
  error: "The server does not answer.",
  hint: "Start it again with `codewhere ui`.",
};
const RETRY_MILLISECONDS = 500;

export async function call(name, body = {}, signal) {
  try {
    const response = await fetch(`api/${name}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${storedKey()}`, "Content-Type": "application/json" },
      body: JSON.stringify(body, (_, value) => (value === "" ? undefined : value)),
      signal,
    });
    if (response.status === 401) dispatchEvent(new Event("locked"));
    if (response.status === 413) return { status: "error", error: "That is too long to send.", hint: "" };
    return await response.json();
  } catch {
    return UNREACHABLE;
  }
}

/** In this series of requests, only the newest matters. */
export class Latest {
  #controller = new AbortController();

  /** This cancels what is under way, and returns the signal for what comes next. */
  restart() {
    this.#controller.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }

  /** The reply is shown unless a newer request was made. While the index is built, this asks again. */
  async ask(name, body, show) {
    const signal = this.restart();
    while (!signal.aborted) {
      const reply = await call(name, body, signal);
      if (!signal.aborted) await show(reply, signal);
      if (reply.status !== "indexing") return;
      await pause(RETRY_MILLISECONDS);
    }
  }
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
