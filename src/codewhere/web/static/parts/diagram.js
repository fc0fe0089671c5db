// The parts of a repository as boxes, each to the left of those that it uses.

import { el } from "../dom.js";

const [WIDTH, HEIGHT] = [136, 42];
const [COLUMN, ROW] = [174, 54];

/** Only parts that use or are used by another are drawn. `addressOf(part)` is where its box leads. */
export function diagram(parts, addressOf) {
  const byPath = (user, path) =>
    parts.find((each) => each.path === path && each.repo_name === user.repo_name);
  const edges = parts
    .flatMap((from) => from.depends_on.map(({ path, files }) => ({ from, to: byPath(from, path), files })))
    .filter((edge) => edge.to);
  if (!edges.length) return null;
  const users = usersWithoutCycles(parts, edges);
  const places = arrange(islands(parts, edges), users);
  const extent = (axis, size) => `${Math.max(...[...places.values()].map((place) => place[axis])) + size}px`;

  // A use that a chain of others implies is drawn only for the part that is pointed at.
  const isImplied = ({ from, to }) =>
    !users(to).includes(from) || users(to).some((user) => user !== from && reach(user, users).has(from));
  const line = (edge) =>
    el(isImplied(edge) ? "path.implied" : "path", {
      d: arrow(places.get(edge.from), places.get(edge.to)),
      "stroke-width": 1 + Math.log10(edge.files),
    });
  const pointingAt = (part) => (event) =>
    event.target.parentElement.querySelectorAll("path").forEach((path, at) => {
      path.classList.toggle("pointed", edges[at].from === part || edges[at].to === part);
    });
  const box = ([part, { x, y }]) =>
    el(
      "a.part",
      {
        href: addressOf(part),
        title: part.path,
        onmouseenter: pointingAt(part),
        onfocus: pointingAt(part),
        onmouseleave: pointingAt(null),
        onblur: pointingAt(null),
        "--x": `${x}px`,
        "--y": `${y}px`,
        "--width": `${WIDTH}px`,
        "--height": `${HEIGHT}px`,
      },
      el("span.name", part.path.match(/[^/]+\/$/)[0]),
      el("span.summary", part.path.replace(/[^/]+\/$/, "") || part.repo_name),
    );
  return el(
    ".card.diagram",
    { role: "group", "aria-label": "The parts, and what each uses" },
    el(
      "div",
      { "--width": extent("x", WIDTH), "--height": extent("y", HEIGHT) },
      el("svg", { "aria-hidden": "true" }, edges.map(line)),
      [...places].map(box),
    ),
    el(
      "p.summary",
      "An arrow leads to what a part uses. Point at a part for all its arrows, or click to enter it.",
    ),
  );
}

/** All that `next` leads to from `start`, which is among them. */
function reach(start, next) {
  const found = new Set([start]);
  for (const each of found) next(each).forEach((other) => found.add(other));
  return found;
}

/** This returns a function from a part to its users. Where parts use each other, the heavier use counts. */
function usersWithoutCycles(parts, edges) {
  const lists = new Map(parts.map((part) => [part, []]));
  const users = (part) => lists.get(part);
  for (const { from, to } of edges.toSorted((a, b) => b.files - a.files))
    if (!reach(from, users).has(to)) users(to).push(from);
  return users;
}

/** No use leads from one of these groups to another, as none does from a front end to its server. */
function islands(parts, edges) {
  const neighbours = (part) =>
    edges.flatMap(({ from, to }) => (from === part || to === part ? [from, to] : []));
  const firstOf = (part) => parts.find((each) => reach(part, neighbours).has(each));
  return [...Map.groupBy(parts, firstOf).values()].filter((members) => members.length > 1);
}

function arrange(groups, users) {
  const [depths, places] = [new Map(), new Map()];
  const level = (part) => users(part).reduce((sum, user, _, all) => sum + places.get(user).y / all.length, 0);
  let top = 0;
  for (const parts of groups) {
    for (const part of parts.toSorted((a, b) => reach(a, users).size - reach(b, users).size))
      depths.set(part, Math.max(-1, ...users(part).map((user) => depths.get(user))) + 1);
    const columns = Map.groupBy(parts, (part) => depths.get(part));
    const tallest = Math.max(...[...columns.values()].map((members) => members.length));
    for (let depth = 0; depth < columns.size; depth++) {
      const members = columns.get(depth).toSorted((a, b) => level(a) - level(b));
      const first = top + (tallest - members.length) / 2;
      members.forEach((part, at) => places.set(part, { x: depth * COLUMN, y: (first + at) * ROW }));
    }
    top += tallest + 0.4;
  }
  return places;
}

function arrow(from, to) {
  const way = Math.sign(to.x - from.x) || -1;
  const [start, end] = way > 0 ? [from.x + WIDTH, to.x] : [from.x, to.x + WIDTH];
  const [y1, y2] = [from.y, to.y].map((y) => y + HEIGHT / 2 - (way < 0) * 10);
  const bend = end - way * (COLUMN - WIDTH); // It keeps to its own row until the last gap.
  const [middle, barb] = [(bend + end) / 2, end - way * 5];
  const head = `M${barb} ${y2 - 4}L${end} ${y2}L${barb} ${y2 + 4}`;
  return `M${start} ${y1}H${bend}C${middle} ${y1} ${middle} ${y2} ${end} ${y2}${head}`;
}
