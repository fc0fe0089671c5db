// The part of the graph that has been opened: a start, and a list of steps from it.

import { call } from "../api.js";

export const SIDES = ["callers", "callees", "subclasses"];
export const STEP = 8;
const MAX_STEPS = 100;

/** A step is `side symbol`. Taking the same one again shows more of that side. */
export const stepOf = (side, symbol) => `${side} ${symbol}`;

export class Neighbourhood {
  #replies = new Map();

  constructor(first, steps) {
    [this.start] = first.definitions;
    this.steps = (steps ?? SIDES.map((side) => stepOf(side, this.start.symbol))).slice(0, MAX_STEPS);
    this.#replies.set(this.start.symbol, first);
  }

  /** This fetches what the steps and the `selected` symbol need, except what `earlier` has. */
  async load(selected, earlier, signal) {
    const symbols = new Set([selected, ...this.steps.map((step) => step.slice(step.indexOf(" ") + 1))]);
    const repo = this.start.repo_name;
    const fetchOne = async (symbol) => {
      const known = this.around(symbol) ?? earlier?.around(symbol);
      this.#replies.set(
        symbol,
        known?.status === "ready" ? known : await call("surroundings", { repo, symbol }, signal),
      );
    };
    await Promise.all([...symbols].map(fetchOne));
  }

  around = (symbol) => this.#replies.get(symbol);

  shownCount = (side, symbol) => STEP * this.steps.filter((step) => step === stepOf(side, symbol)).length;

  layOut() {
    const nodes = new Map([[this.start.symbol, { ...this.start, column: 0 }]]);
    const edges = new Map();
    for (const step of new Set(this.steps)) {
      const [side] = step.split(" ", 1);
      const parent = nodes.get(step.slice(side.length + 1));
      const ties = (parent && this.around(parent.symbol)[side]?.ties) ?? [];
      for (const { other, ...tie } of ties.slice(0, this.shownCount(side, parent?.symbol))) {
        const isUsed = side === "callees";
        const column = parent.column + (isUsed ? 1 : -1);
        if (!nodes.has(other.symbol)) nodes.set(other.symbol, { ...other, column, parent: parent.symbol });
        const [source, target] = isUsed ? [parent.symbol, other.symbol] : [other.symbol, parent.symbol];
        edges.set(JSON.stringify([source, target]), { source, target, ...tie });
      }
    }
    return { nodes: [...nodes.values()], edges: [...edges.values()] };
  }
}
