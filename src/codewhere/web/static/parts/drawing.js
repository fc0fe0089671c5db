// Cytoscape draws a neighbourhood, with users to the left of what they use.

import { familyOf } from "./widgets.js";

const ROW = 40;
const GAP = 84;
const CHARACTER = 7.3;
const MAX_LABEL = 34;
const MARGIN = 56;
const LEGIBLE_ZOOM = 0.9;
const DOUBLE_CLICK_MILLISECONDS = 500;

export async function drawing(container, life, { onSelect, onOpen }) {
  const { default: cytoscape } = await import("../vendor/cytoscape/cytoscape.esm.min.mjs");
  if (life.aborted) return null;
  const options = {
    minZoom: 0.15,
    maxZoom: 2,
    autoungrabify: true,
    autounselectify: true,
    boxSelectionEnabled: false,
    multiClickDebounceTime: DOUBLE_CLICK_MILLISECONDS,
  };
  const graph = cytoscape({ container, style: styles(container), ...options });
  graph.on("tap", "node", (event) => onSelect(event.target.id()));
  graph.on("dbltap", "node", (event) => onOpen(event.target.id()));
  graph.on("mouseover mouseout", "node", ({ type, target }) => {
    container.title = type === "mouseover" ? target.id() : "";
    container.classList.toggle("pointing", type === "mouseover");
  });
  addEventListener("theme", () => graph.style(styles(container)), { signal: life });
  life.addEventListener("abort", () => graph.destroy());
  const centre = () => ({ x: graph.width() / 2, y: graph.height() / 2 });
  const zoom = (factor) => graph.zoom({ level: graph.zoom() * factor, renderedPosition: centre() });

  function fit() {
    graph.resize().fit(MARGIN);
    if (graph.zoom() > 1.1) graph.zoom(1.1).center();
  }

  /** This pans, as little as it can, until `wanted` is in sight, or else the middle of `instead`. */
  function reveal(wanted, instead) {
    const box = wanted.renderedBoundingBox();
    const shift = (from, to, size) => Math.max(MARGIN / 2 - from, 0) + Math.min(size - MARGIN - to, 0);
    const place = instead.renderedPosition();
    graph.panBy({
      x: box.w + 1.5 * MARGIN < graph.width() ? shift(box.x1, box.x2, graph.width()) : centre().x - place.x,
      y: box.h + 1.5 * MARGIN < graph.height() ? shift(box.y1, box.y2, graph.height()) : centre().y - place.y,
    });
  }

  let [drawn, start] = ["", null];
  function draw({ nodes, edges }, selected) {
    const boxes = arrange(nodes);
    const elements = [...boxes.values()]
      .map(nodeElement)
      .concat(edges.map((edge) => edgeElement(edge, boxes)));
    if (drawn !== (drawn = JSON.stringify(elements))) {
      graph.elements().remove();
      graph.add(elements);
      // Only a new start sets the zoom. After that it is the user's.
      if (start !== (start = nodes[0].symbol)) {
        fit();
        if (graph.zoom() < LEGIBLE_ZOOM) graph.zoom(LEGIBLE_ZOOM).center();
      }
      const chosen = graph.resize().getElementById(selected);
      reveal(chosen.closedNeighborhood(), chosen);
    }
    graph.elements().removeClass("chosen");
    graph.getElementById(selected).addClass("chosen").connectedEdges().addClass("chosen");
  }

  return { draw, fit, zoom };
}

/** Each column is placed after the one nearer the start, with every family level with its parent. */
function arrange(nodes) {
  const boxes = new Map();
  const columns = Map.groupBy(nodes, (node) => node.column);
  const edges = { [-1]: 0, 1: 0 };
  for (const column of [...columns.keys()].sort((a, b) => Math.abs(a) - Math.abs(b))) {
    const level = (node) => boxes.get(node.parent)?.y ?? 0;
    const members = columns.get(column).map((node) => ({ ...node, ...label(node.name), y: level(node) }));
    spread(members.sort((a, b) => a.y - b.y));
    const side = Math.sign(column);
    const widest = Math.max(...members.map((box) => box.width));
    for (const box of members) {
      boxes.set(box.symbol, { ...box, x: side * ((edges[side] ?? 0) + GAP + box.width / 2) });
    }
    if (side) edges[side] += GAP + widest;
    else edges[-1] = edges[1] = widest / 2;
  }
  return boxes;
}

/** Boxes that would overlap form a run, which is centred on where its boxes want to be. */
function spread(boxes) {
  const runs = [];
  const top = ({ sum, count }) => sum / count - ((count - 1) * ROW) / 2;
  for (const box of boxes) {
    let run = { sum: box.y, count: 1 };
    while (runs.length && top(runs.at(-1)) + runs.at(-1).count * ROW > top(run)) {
      const above = runs.pop();
      run = { sum: above.sum + run.sum, count: above.count + run.count };
    }
    runs.push(run);
  }
  const levels = runs.flatMap((run) => Array.from({ length: run.count }, (_, at) => top(run) + at * ROW));
  boxes.forEach((box, at) => (box.y = levels[at]));
}

function label(name) {
  const parts = name.split(/(?<!\(.*| in .*)\./);
  while (parts.length > 1 && parts.join(".").length > MAX_LABEL) parts.shift();
  const ending = parts.join(".");
  const text =
    (ending === name ? "" : "…") + (ending.length > MAX_LABEL ? `${ending.slice(0, MAX_LABEL)}…` : ending);
  return { text, width: (text.length + (text.match(/[\u2e80-\uffff]/g)?.length ?? 0)) * CHARACTER + 22 };
}

function nodeElement({ symbol, type, parent, text, width, x, y }) {
  const classes = [
    ["external", "group"].includes(type) ? type : familyOf(type),
    parent ? "reached" : "start",
  ];
  return { data: { id: symbol, text, width }, position: { x, y }, classes };
}

function edgeElement({ source, target, relationship_type, certainty }, boxes) {
  const [from, to] = [boxes.get(source), boxes.get(target)];
  const [dx, dy] = [to.x - to.width / 2 - from.x - from.width / 2, to.y - from.y];
  const square = dx * dx + dy * dy;
  // Cytoscape wants the control points of an S-curve as distances along the straight line and off it.
  const [along, off] = [(dx * dx) / 2 / square, (dx * dy) / 2 / Math.sqrt(square)];
  return {
    data: {
      id: JSON.stringify([source, target]),
      source,
      target,
      weights: [along, 1 - along],
      distances: [-off, off],
    },
    classes: [certainty, relationship_type, dx > 0 ? "forward" : "backward"],
  };
}

function styles(container) {
  const value = (name) => getComputedStyle(container).getPropertyValue(`--${name}`).trim();
  const line = (colour) => ({ "line-color": value(colour), "target-arrow-color": value(colour) });
  const tinted = (family) => ({ "border-color": value(family), "background-color": value(`${family}-tint`) });
  return Object.entries({
    node: {
      shape: "round-rectangle",
      width: "data(width)",
      height: 28,
      label: "data(text)",
      color: value("text"),
      "font-family": value("mono").replaceAll('"', ""),
      "font-size": 12,
      "text-valign": "center",
      "border-width": 1,
      "border-opacity": 0.5,
      "overlay-opacity": 0,
      ...tinted("other"),
    },
    "node.function": tinted("function"),
    "node.type": tinted("type"),
    "node.value": tinted("value"),
    "node.external": { color: value("muted"), "background-color": value("ground") },
    "node.group": { "border-style": "double", "border-width": 4 },
    "node.start": { "border-width": 2, "border-opacity": 1 },
    "node.chosen": {
      color: value("on-accent"),
      "background-color": value("accent"),
      "border-color": value("accent"),
    },
    edge: {
      width: 1.3,
      "curve-style": "bezier",
      "target-arrow-shape": "triangle",
      "arrow-scale": 0.8,
      events: "no",
      ...line("edge"),
    },
    "edge.forward": {
      "curve-style": "unbundled-bezier",
      "edge-distances": "endpoints",
      "source-endpoint": "50% 0",
      "target-endpoint": "-50% 0",
      "control-point-weights": "data(weights)",
      "control-point-distances": "data(distances)",
    },
    "edge.backward": { opacity: 0.45 },
    "edge.chosen": line("accent"),
    "edge.external": line("edge"),
    "edge.EXTENDS, edge.IMPLEMENTS, edge.OVERRIDES": {
      "target-arrow-fill": "hollow",
      "arrow-scale": 1.2,
      ...line("type"),
    },
    "edge.possible": { "line-style": "dashed", "line-dash-pattern": [5, 4], ...line("warning") },
  }).map(([selector, style]) => ({ selector, style }));
}
