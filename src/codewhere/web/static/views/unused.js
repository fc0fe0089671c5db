// The definitions that nothing uses or mentions.

import { el } from "../dom.js";
import { lineLink, symbolLink } from "../parts/places.js";
import { report } from "../parts/report.js";

export const unusedView = (life) =>
  report(life, {
    name: "unused",
    title: "Unused code",
    lead: "Definitions with no use and no mention in code, which are no entry point, override or export.",
    columns: ["Symbol", "Kind", "Where"],
    textOf: (row) => `${row.symbol} ${row.type} ${row.path}`,
    cellsOf: (row) => [symbolLink(row, row.symbol), el("span.summary", row.type), lineLink(row)],
  });
