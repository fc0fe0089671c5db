// The part of the graph that has been opened: a start, and a list of steps from it.

import { call } from "../api.js";
import { number } from "../dom.js";

export const SIDES = ["callers", "callees", "subclasses"];
export const STEP = 8;
const MAX_STEPS = 100;
// A side with more neighbours than this is drawn as files or folders.
const MAX_UNGROUPED = 16;

/** A step shows `count` neighbours on one `side` of a `symbol`. The address has a line for each. */
export const stepsText = (steps) =>
  steps.map(({ side, count, symbol }) => `${side} ${count} ${symbol}`).join("\n") || "none";

function stepsIn(text) {
  const lines = [...text.matchAll(/^(callers|callees|subclasses) (\d+) (.+)$/gm)].slice(0, MAX_STEPS);
  return lines.map(([, side, count, symbol]) => ({ side, count: Number(count), symbol }));
}

export class Neighbourhood {
  #replies;
  #filter;

  /** `replies` has the start's, and keeps all that are fetched. `only` filters the neighbours `of` one symbol. */
  constructor(start, replies, { open, at, only = "", of }) {
    this.start = start;
    this.selected = at ?? start.symbol;
    this.steps = open ? stepsIn(open) : SIDES.map((side) => ({ side, count: STEP, symbol: start.symbol }));
    this.#replies = replies;
    this.#filter = { text: only.trim().toLowerCase(), symbol: of };
  }

  async load() {
    const symbols = new Set([this.selected, ...this.steps.map((step) => step.symbol)]);
    const fetchOne = async (symbol) => {
      if (this.around(symbol)?.status === "ready") return;
      this.#replies.set(
        symbol,
        await call("surroundings", { repo: this.start.repo_name, symbol, exact: true }),
      );
    };
    await Promise.all([...symbols].map(fetchOne));
  }

  around = (symbol) => this.#replies.get(symbol);

  shownCount = (side, symbol) =>
    this.steps.find((step) => step.side === side && step.symbol === symbol)?.count ?? 0;

  /** The steps as they would be with `count` neighbours shown on these sides. */
  showing(sides, symbol, count) {
    const isChanged = (step) => step.symbol === symbol && sides.includes(step.side);
    const added = sides.filter((side) => !this.shownCount(side, symbol)).map((side) => ({ side, symbol }));
    return [...this.steps, ...added]
      .map((step) => (isChanged(step) ? { ...step, count } : step))
      .filter((step) => step.count);
  }

  /** The ties that pass the filter. */
  ties(side, symbol) {
    const all = this.around(symbol)?.[side]?.ties ?? [];
    if (symbol !== this.#filter.symbol) return all;
    return all.filter(({ other }) =>
      `${other.name} ${placeOf(other)}`.toLowerCase().includes(this.#filter.text),
    );
  }

  layOut() {
    const nodes = new Map([[this.start.symbol, { ...this.start, column: 0 }]]);
    const edges = new Map();
    const inUse = new Set([this.selected, ...this.steps.map((step) => step.symbol)]);
    for (const { side, count, symbol } of this.steps) {
      const parent = nodes.get(symbol);
      if (!parent) continue;
      const isUsed = side === "callees";
      const column = parent.column + (isUsed ? 1 : -1);
      for (const { other, ...tie } of grouped(
        this.ties(side, symbol).slice(0, count),
        inUse,
        `${side} ${symbol}`,
      )) {
        if (!nodes.has(other.symbol)) nodes.set(other.symbol, { ...other, column, parent: symbol });
        const [source, target] = isUsed ? [symbol, other.symbol] : [other.symbol, symbol];
        edges.set(JSON.stringify([source, target]), { source, target, ...tie });
      }
    }
    return { nodes: [...nodes.values()], edges: [...edges.values()] };
  }
}

const placeOf = (vertex) => vertex.path || vertex.type;

/** Ties are put together by file, or by as deep a folder as leaves few enough. Those `inUse` stay apart. */
function grouped(ties, inUse, stepName) {
  if (ties.length <= MAX_UNGROUPED) return ties;
  const rest = ties.filter(({ other }) => !inUse.has(other.symbol));
  const upTo = (depth, place) => (place.match(/[^/]+\/?/g) ?? []).slice(0, depth).join("");
  const groupsAt = (depth) => Map.groupBy(rest, ({ other }) => upTo(depth, placeOf(other)));
  let depth = Math.max(1, ...rest.map(({ other }) => placeOf(other).split("/").length));
  while (depth > 1 && groupsAt(depth).size > MAX_UNGROUPED && groupsAt(depth - 1).size > 1) depth--;
  const groups = groupsAt(depth);
  if (groups.size === 1) return ties;
  const asOne = ([place, members]) => ({
    other: {
      symbol: `${place} (${stepName})`,
      name: `${number(members.length)} in ${place.match(/([^/]+\/)?[^/]+\/?$/)[0]}`,
      type: "group",
      place,
    },
    relationship_type: members[0].relationship_type,
    certainty: members[0].certainty,
  });
  const apart = ties.filter(({ other }) => inUse.has(other.symbol));
  return [...apart, ...[...groups].map((group) => (group[1].length > 1 ? asOne(group) : group[1][0]))];
}
