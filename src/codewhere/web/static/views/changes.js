// What the current diff may break, and the tests that reach it.

import { amend, current } from "../address.js";
import { el, number, patch, setValue } from "../dom.js";
import { Live } from "../live.js";
import { icon } from "../parts/icons.js";
import { lineLink, mentionList, symbolLink } from "../parts/places.js";
import {
  iconButton,
  notice,
  page,
  pathLabel,
  section,
  submitting,
  table,
  tag,
  textField,
} from "../parts/widgets.js";

const TONES = { added: "good", modified: "busy", removed: "bad" };

export function changesView(life) {
  const live = new Live(life, arrive);
  const field = textField({
    "aria-label": "Compare with",
    placeholder: "HEAD, or a branch such as main, or A...B",
    "data-focus": true,
  });
  const output = el(".output");

  function show({ repo, ref }) {
    setValue(field, ref);
    if (live.ask("impact", { repo, ref })) patch(output, el("p.summary", { role: "status" }, "Comparing."));
  }

  function compare() {
    if (field.value.trim() === (current().parameters.ref ?? "")) live.refresh();
    else amend({ ref: field.value.trim() });
  }

  function arrive(reply) {
    const { changed = [], affected = [], tests = [], run = [] } = reply;
    patch(
      output,
      notice(reply),
      reply.omitted > 0 &&
        notice({
          hint: `${number(reply.omitted)} rows are not listed. \`codewhere impact --diff --limit 0\` gives all.`,
        }),
      section(
        "Changed",
        reply.total_changed,
        table("Changed", ["Symbol", "Change", "Where"], changed.map(changeRow)),
      ),
      section("Tests", reply.total_tests, [
        run.map(command),
        table("Tests", ["Test", "Why", "Where"], tests.map(testRow)),
      ]),
      section(
        "Affected",
        reply.total_affected,
        table("Affected", ["Symbol", "Uses", "Where"], affected.map(affectedRow)),
      ),
      reply.total_mentions > 0 && section("Mentions", reply.total_mentions, el(".card", mentionList(reply))),
    );
  }

  // No index shows a commit, which is made in another window.
  addEventListener("focus", () => live.refresh(), { signal: life });
  const form = el("form.row", { onsubmit: submitting(compare) }, field, el("button.primary", "Compare"));
  const lead = "What differs from a commit, what uses it, and which tests to run, the likeliest first.";
  return { element: page("Changes", lead, form, output), show };
}

const command = (text) =>
  el(
    ".card.command",
    el("code", text),
    navigator.clipboard &&
      iconButton(icon("copy"), "Copy the command", () => navigator.clipboard.writeText(text)),
  );

/** What was removed has no graph, and its line is one of the earlier file. */
function changeRow(row) {
  const isGone = row.change === "removed";
  return [
    isGone || row.type === "file" ? el("span.name", row.symbol) : symbolLink(row, row.symbol),
    [tag(row.change, TONES[row.change]), row.renamed_to && el("span.summary", ` now ${row.renamed_to}`)],
    isGone ? pathLabel(row.path) : lineLink(row),
  ];
}

const testRow = (row) => [el("span.name", row.symbol), el("span.summary", row.reason), lineLink(row)];

const affectedRow = (row) => [
  symbolLink(row, row.symbol),
  [el("span.name", row.via), " ", row.certainty === "possible" && tag(row.certainty, "warning")],
  lineLink(row),
];
