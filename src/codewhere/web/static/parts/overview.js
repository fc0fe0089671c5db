// What a repository is and where to start, as shown before a query is typed.

import { addressOf } from "../address.js";
import { counted, el, number, patch } from "../dom.js";
import { Live } from "../live.js";
import { diagram } from "./diagram.js";
import { handlerLink, lineLink, routeLink, symbolLink } from "./places.js";
import { notice, section, table, tag } from "./widgets.js";

const MAX_ROUTES = 10;

export function overview(life) {
  const element = el(".overview.output");
  const live = new Live(life, (reply) => patch(element, content(reply)));

  /** `request` is null if there is nothing to show. */
  function show(request) {
    if (request) return live.ask("overview", request);
    live.stop();
    patch(element);
  }

  return { element, show };
}

function content(reply) {
  if (!reply.total_files) return [reply.status === "error" && trail(""), notice(reply)];
  const { folders, entry_points, key_symbols, routes, spans_repositories } = reply;
  const addressOfPart = ({ repo_name, path }) =>
    path === "./" || path === reply.folder
      ? null
      : addressOf("search", { folder: path, ...(spans_repositories && { repo: repo_name }) });
  const partRow = (part) => [
    el("a.name", { href: addressOfPart(part) }, spans_repositories && `${part.repo_name}/`, part.path),
    [
      tag(part.purpose),
      " ",
      el("span.summary", [counted(part.files, "file"), ...part.languages].join(" · ")),
    ],
    el("span.summary", part.symbols.join(", ")),
    el("span.summary", part.depends_on.map((each) => each.path).join(", ")),
  ];
  const entryRow = (row) => [symbolLink(row, row.symbol || "(top level)"), lineLink(row)];
  const keyRow = (row) => [
    symbolLink(row, row.symbol),
    el("span.summary", counted(row.used_by, "file")),
    lineLink(row),
  ];
  const routeRow = (row) => [routeLink(row), handlerLink(row)];
  const languages = Object.entries(reply.languages).map(([name, files]) => `${name} ${number(files)}`);
  return [
    el("p", reply.folder && trail(reply.folder), el("span.summary", languages.join(" · "))),
    notice(reply),
    diagram(folders, addressOfPart),
    section(
      "Entry points",
      reply.total_entry_points,
      table("Entry points", ["Symbol", "Where"], entry_points.map(entryRow)),
    ),
    section(
      "Key symbols",
      key_symbols.length,
      table("Key symbols", ["Symbol", "Used by", "Where"], key_symbols.map(keyRow)),
    ),
    section(
      "Parts",
      folders.length,
      table("Parts", ["Folder", "Holds", "Main symbols", "Uses"], folders.map(partRow)),
    ),
    section("Routes", reply.total_routes, [
      table("Routes", ["Route", "Handler"], routes.slice(0, MAX_ROUTES).map(routeRow)),
      reply.total_routes > MAX_ROUTES && el("a", { href: addressOf("routes") }, "All routes"),
    ]),
  ];
}

/** These links lead to the folders above this one. */
function trail(folder) {
  const names = folder.split("/").filter(Boolean);
  const above = (count) =>
    addressOf("search", {
      folder: names
        .slice(0, count)
        .map((name) => `${name}/`)
        .join(""),
    });
  const links = ["Everything", ...names].map((name, at) => el("a", { href: above(at) }, name));
  return el(
    "span.trail",
    links.map((link) => [link, " / "]),
  );
}
