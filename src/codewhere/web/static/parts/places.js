// Links to symbols and lines, and the list of lines that only mention a name.

import { fileAddress, graphAddress } from "../address.js";
import { el, number } from "../dom.js";
import { pathLabel, tag } from "./widgets.js";

export const lineLink = (place, line = place.line) =>
  el("a.place", { href: fileAddress(place, line) }, pathLabel(line ? `${place.path}:${line}` : place.path));

/** The graph finds a symbol by a line of it, and then holds it by name. */
export const symbolLink = ({ repo_name, path, line }, text) =>
  el("a.name", { href: graphAddress(repo_name, `${path}:${line}`), title: `Graph of ${text}` }, text);

export function mentionList({ mentions, total_mentions }) {
  const row = (each) =>
    el(
      "li",
      el(".tie", lineLink(each, each.line_number), each.kind !== "code" && tag(each.kind)),
      el("code", each.code),
    );
  const more = total_mentions - mentions.length;
  return [
    el("ul.mentions", mentions.map(row)),
    more > 0 && el("p.summary", `${number(more)} more are not listed.`),
  ];
}

export const routeLink = ({ repo_name, path, method, route }) =>
  el(
    "a.route",
    { href: graphAddress(repo_name, `${path}:${method} ${route}`) },
    tag(method, method === "GET" ? "good" : "busy"),
    el("code", route),
  );

export function handlerLink({ repo_name, handler, handler_path: path, handler_line: line }) {
  return path ? symbolLink({ repo_name, path, line }, handler) : el("span.name", handler);
}
