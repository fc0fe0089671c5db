// The URLs that the repository serves.

import { graphAddress } from "../address.js";
import { el } from "../dom.js";
import { lineLink, symbolLink } from "../parts/places.js";
import { report } from "../parts/report.js";
import { tag } from "../parts/widgets.js";

export const routesView = (life) =>
  report(life, {
    name: "routes",
    title: "Routes",
    lead: "Each URL that is served. Its graph shows who requests it, and what its handler calls.",
    columns: ["Route", "Handler", "Declared at"],
    textOf: (row) => `${row.method} ${row.route} ${row.handler} ${row.path}`,
    cellsOf: (row) => [routeLink(row), handlerLink(row), lineLink(row)],
  });

export const routeLink = ({ repo_name, path, method, route }) =>
  el(
    "a.route",
    { href: graphAddress(repo_name, `${path}:${method} ${route}`) },
    tag(method, method === "GET" ? "good" : "busy"),
    el("code", route),
  );

function handlerLink({ repo_name, handler, handler_path: path, handler_line: line }) {
  return path ? symbolLink({ repo_name, path, line }, handler) : el("span.name", handler);
}
