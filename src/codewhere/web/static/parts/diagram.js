// The parts of a repository as boxes, each to the left of those that it uses.

import { el } from "../dom.js";

const [WIDTH, HEIGHT] = [164, 44];
const [COLUMN, ROW] = [212, 60];

/** Only parts that use or are used by another are drawn. `addressOf(part)` is where its box leads. */
export function diagram(parts, addressOf) {
  const byPath = (user, path) =>
    parts.find((each) => each.path === path && each.repo_name === user.repo_name);
  const edges = parts
    .flatMap((from) => from.depends_on.map(({ path, files }) => ({ from, to: byPath(from, path), files })))
    .filter((edge) => edge.to);
  if (!edges.length) return null;
  const places = arrange(
    parts.filter((part) => edges.some(({ from, to }) => from === part || to === part)),
    edges,
  );
  const extent = (axis, size) => Math.max(...[...places.values()].map((place) => place[axis])) + size;
  const [width, height] = [extent("x", WIDTH), extent("y", HEIGHT)];
  const box = ([part, { x, y }]) =>
    el(
      "a.part",
      {
        href: addressOf(part),
        title: part.path,
        "data-purpose": part.purpose,
        "--x": `${x}px`,
        "--y": `${y}px`,
        "--width": `${WIDTH}px`,
        "--height": `${HEIGHT}px`,
      },
      el("span.name", part.path.match(/[^/]+\/$/)?.[0] ?? part.path),
      el("span.summary", part.path.replace(/[^/]+\/$/, "") || part.repo_name),
    );
  return el(
    ".card.diagram",
    { role: "group", "aria-label": "The parts, and what each uses" },
    el(
      "div",
      { "--width": `${width}px`, "--height": `${height}px` },
      el(
        "svg",
        { "aria-hidden": "true" },
        edges.map((edge) => arrow(places.get(edge.from), places.get(edge.to), edge.files)),
      ),
      [...places].map(box),
    ),
  );
}

function arrange(parts, edges) {
  // Where parts use each other, the heavier use decides which stands to the left.
  const users = new Map(parts.map((part) => [part, []]));
  const ancestors = (part) => {
    const found = new Set([part]);
    for (const each of found) users.get(each).forEach((user) => found.add(user));
    return found;
  };
  for (const { from, to } of edges.toSorted((a, b) => b.files - a.files))
    if (!ancestors(from).has(to)) users.get(to).push(from);
  const depths = new Map();
  for (const part of parts.toSorted((a, b) => ancestors(a).size - ancestors(b).size))
    depths.set(part, Math.max(-1, ...users.get(part).map((user) => depths.get(user))) + 1);

  const places = new Map();
  const level = (part) =>
    users.get(part).reduce((sum, user, _, all) => sum + places.get(user).y / all.length, 0);
  const columns = Map.groupBy(parts, (part) => depths.get(part));
  const tallest = Math.max(...[...columns.values()].map((members) => members.length));
  for (let depth = 0; depth < columns.size; depth++) {
    const members = columns.get(depth).toSorted((a, b) => level(a) - level(b));
    const top = (tallest - members.length) / 2;
    members.forEach((part, at) => places.set(part, { x: depth * COLUMN, y: (top + at) * ROW }));
  }
  return places;
}

/** The more files a use has, the thicker its line. */
function arrow(from, to, files) {
  const way = Math.sign(to.x - from.x);
  const [start, end] = way > 0 ? [from.x + WIDTH, to.x] : [from.x, to.x + WIDTH];
  const [y1, y2] = [from.y, to.y].map((y) => y + HEIGHT / 2 - (way < 0) * 10);
  const [middle, barb] = [(start + end) / 2, end - way * 5];
  const d = `M${start} ${y1}C${middle} ${y1} ${middle} ${y2} ${end} ${y2}M${barb} ${y2 - 4}L${end} ${y2}L${barb} ${y2 + 4}`;
  return el("path", { d, "stroke-width": 1 + Math.log10(files) });
}
