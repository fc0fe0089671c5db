// A read-only graph query, and its rows.

import { addressOf, current, fileAddress, go } from "../address.js";
import { counted, el, patch, setValue } from "../dom.js";
import { Live } from "../live.js";
import { notice, page, submitting, table } from "../parts/widgets.js";

const MAX_ROWS = 500;
const PLACE = "n.qualified_name AS name, n.repo_name AS repo, n.file_path AS file, n.start_line AS line";
// An edge stands for a line, and each example groups by the node itself, since names repeat.
const EXAMPLES = {
  "Most called": `MATCH ()-[:CALLS {certainty: 'resolved'}]->(n:Function|Method)
WITH n, count(*) AS calling_lines
RETURN ${PLACE}, calling_lines
ORDER BY calling_lines DESC, name LIMIT 25`,
  "Most subclassed": `MATCH (sub)-[:EXTENDS|IMPLEMENTS {certainty: 'resolved'}]->(n:Class|Interface)
WITH DISTINCT n, sub WITH n, count(*) AS direct_subtypes
RETURN ${PLACE}, direct_subtypes
ORDER BY direct_subtypes DESC, name LIMIT 25`,
  "Longest functions": `MATCH (n:Function|Method)
RETURN ${PLACE}, n.end_line - n.start_line + 1 AS lines
ORDER BY lines DESC, name LIMIT 25`,
  "External calls": `MATCH ()-[:CALLS]->(n:ExternalFunction|ExternalClass)
RETURN n.qualified_name AS name, n.language AS language, count(*) AS calling_lines
ORDER BY calling_lines DESC, name LIMIT 25`,
};

export function cypherView(life) {
  // A query may take seconds, so it is marked as out of date and not run again at each edit.
  const live = new Live(life, arrive, { onStale });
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
  const [examples, state, output, schema] = [el(".chips"), el("div"), el(".output"), el(".schema")];
  let sentences = "";

  function show({ q, repo }) {
    setValue(field, q);
    patch(
      examples,
      Object.entries(EXAMPLES).map(([title, q]) => el("a.chip", { href: addressOf("cypher", { q }) }, title)),
    );
    if (!q) live.stop();
    else if (!live.ask("cypher", { query: q, repo, limit: MAX_ROWS })) return;
    patch(output);
    patch(state, q && running());
  }

  function run() {
    if (field.value.trim() === current().parameters.q) runAgain();
    else go("cypher", { q: field.value.trim() });
  }

  function runAgain() {
    patch(state, running());
    live.refresh();
  }

  function onStale() {
    const again = el("button.plain", { onclick: runAgain }, "Run it again");
    patch(state, notice({ status: "weak", hint: "The code has changed since this query ran." }, again));
  }

  function arrive(reply) {
    const rows = reply.results ?? [];
    const rest = reply.omitted > 0 && ` of ${rows.length + reply.omitted} or more. SKIP gives the others.`;
    patch(state, notice({ ...reply, hint: reply.hint?.replace(sentences, "") }));
    patch(
      output,
      rows.length > 0 && [
        el("p.summary", { role: "status" }, counted(rows.length, "row"), rest),
        table("Rows", Object.keys(rows[0]), rows.map(cells)),
      ],
    );
  }

  new Live(life, (reply) => {
    sentences = reply.schema ?? "";
    patch(
      schema,
      sentences.split(/(?<=\.) /).map((sentence) => el("p", sentence)),
    );
  }).ask("schema", {});
  const hint = el("span.summary", el("kbd", "Ctrl"), el("kbd", "Enter"));
  const form = el(
    "form.card.cypher",
    { onsubmit: submitting(run) },
    field,
    el("footer", examples, hint, el("button.primary", "Run")),
  );
  return { element: page("Cypher", "Ask the graph anything, read-only.", schema, form, state, output), show };
}

const running = () => el("p.summary", { role: "status" }, "Running. The first query loads the graph.");

/** A path links to its file, in the repository and at the line that its row gives. */
function cells(row) {
  return Object.entries(row).map(([column, value]) => {
    if (typeof value !== "string") return el("code.t-constant", JSON.stringify(value));
    const [, node] = column.match(/^(.*\.|)(file|file_path)$/) ?? [];
    if (!value || node === undefined) return el("code", value);
    const place = { repo_name: row[`${node}repo_name`] ?? row[`${node}repo`], path: value };
    return el(
      "code",
      el("a", { href: fileAddress(place, row[`${node}start_line`] ?? row[`${node}line`]) }, value),
    );
  });
}
