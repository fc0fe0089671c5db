// The URLs that the repository serves.

import { handlerLink, lineLink, routeLink } from "../parts/places.js";
import { report } from "../parts/report.js";

export const routesView = (life) =>
  report(life, {
    name: "routes",
    title: "Routes",
    lead: "Each URL that is served. Its graph shows who requests it, and what its handler calls.",
    columns: ["Route", "Handler", "Declared at"],
    textOf: (row) => `${row.method} ${row.route} ${row.handler} ${row.path}`,
    cellsOf: (row) => [routeLink(row), handlerLink(row), lineLink(row)],
  });
