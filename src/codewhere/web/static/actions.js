// The requests of a view that change something. Each is sent once, however often its control is clicked.

import { call } from "./api.js";
import { el, patch } from "./dom.js";
import { notice } from "./parts/widgets.js";
import { refreshStatus } from "./status.js";

// A job is on record this soon after its request, which may itself go on for much longer.
const JOB_MILLISECONDS = 300;

export class Actions {
  messages = el(".messages");
  #pending = new Set();
  #redraw;
  #onDone;

  constructor(redraw, onDone) {
    this.#redraw = redraw;
    this.#onDone = onDone;
  }

  isPending = (key) => this.#pending.has(key);

  /** These are a button's attributes. It is not `disabled` while it waits, since that would drop the focus. */
  control(key, name, body) {
    const onclick = (event) => event.detail > 1 || this.send(key, name, body);
    return { "aria-disabled": this.isPending(key) && "true", onclick };
  }

  /** This returns the reply, or nothing if a request with this `key` is still under way. */
  async send(key, name, body) {
    if (this.isPending(key)) return;
    this.#pending.add(key);
    patch(this.messages);
    this.#redraw();
    const timer = setTimeout(refreshStatus, JOB_MILLISECONDS);
    const reply = await call(name, body);
    clearTimeout(timer);
    await refreshStatus();
    this.#pending.delete(key);
    // A job has its own row, which says more than that it has begun.
    patch(this.messages, (!reply.success || !reply.job_id) && notice(reply));
    this.#onDone?.();
    this.#redraw();
    return reply;
  }
}
