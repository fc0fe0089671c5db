// A read-only graph query, and its rows.

import { addressOf, go } from "../address.js";
import { Latest } from "../api.js";
import { counted, el, fill, setValue } from "../dom.js";
import { notice, page, submitting, table } from "../parts/widgets.js";

const MAX_ROWS = 500;
const EXAMPLES = {
  "Most called": `MATCH (caller)-[:CALLS]->(f:Function)
RETURN f.name AS name, f.file_path AS file, count(*) AS calls
ORDER BY calls DESC LIMIT 25`,
  "Most subclassed": `MATCH (sub:Class)-[:EXTENDS]->(base:Class)
RETURN base.name AS name, base.file_path AS file, count(*) AS subclasses
ORDER BY subclasses DESC LIMIT 25`,
  "Longest functions": `MATCH (f:Function)
RETURN f.name AS name, f.file_path AS file, f.end_line - f.start_line + 1 AS lines
ORDER BY lines DESC LIMIT 25`,
  "External calls": `MATCH (caller)-[:CALLS]->(ext:ExternalFunction)
RETURN ext.qualified_name AS name, count(*) AS calls
ORDER BY calls DESC LIMIT 25`,
};
const LEAD =
  "Ask the graph anything, read-only. Nodes are `File`, `Module`, `Class`, `Interface`, `Function`, `Method` and their " +
  "external kin. Edges are `CALLS`, `IMPORTS`, `EXTENDS`, `IMPLEMENTS`, `BELONGS_TO` and `REFERENCES`.";

export function cypherView(life) {
  const latest = new Latest();
  const run = () => go("cypher", { q: field.value.trim() });
  const onkeydown = (event) =>
    event.key === "Enter" && (event.ctrlKey || event.metaKey) && submitting(run)(event);
  const field = el("textarea", {
    "aria-label": "Cypher query",
    placeholder: EXAMPLES["Most called"],
    rows: 5,
    spellcheck: "false",
    "data-focus": true,
    onkeydown,
  });
  const [examples, output] = [el(".chips"), el(".output")];

  function show({ q, repo }) {
    setValue(field, q);
    fill(
      examples,
      Object.entries(EXAMPLES).map(([title, q]) => el("a.chip", { href: addressOf("cypher", { q }) }, title)),
    );
    fill(
      output,
      Boolean(q) && el("p.summary", { role: "status" }, "Running. The first query loads the graph."),
    );
    if (!q) return latest.restart();
    latest.ask("cypher", { query: q, repo, limit: MAX_ROWS }, (reply) => {
      const rows = reply.results ?? [];
      if (reply.omitted)
        reply.hint = `${counted(reply.omitted, "more row")} matched. Use \`SKIP\` to see them.`;
      fill(
        output,
        notice(reply),
        rows.length > 0 && [
          el("p.summary", { role: "status" }, counted(rows.length, "row")),
          table(
            "Rows",
            Object.keys(rows[0]),
            rows.map((row) => Object.entries(row).map(cell)),
          ),
        ],
      );
    });
  }

  const hint = el("span.summary", el("kbd", "Ctrl"), el("kbd", "Enter"));
  const form = el(
    "form.card.cypher",
    { onsubmit: submitting(run) },
    field,
    el("footer", examples, hint, el("button.primary", "Run")),
  );
  life.addEventListener("abort", () => latest.restart());
  return { element: page("Cypher", LEAD, form, output), show };
}

function cell([column, value]) {
  if (typeof value !== "string") return el("code.t-constant", JSON.stringify(value));
  const isFile = value && /(^|\.)(file|file_path)$/.test(column);
  return el("code", isFile ? el("a", { href: addressOf("file", { path: value }) }, value) : value);
}
