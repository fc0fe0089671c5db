// What is not indexed, and why.

import { addressOf, amend, current, fileAddress, wholeNumber } from "../address.js";
import { el, number, patch, setValue } from "../dom.js";
import { Live } from "../live.js";
import { filterField, notice, page, pager, pathLabel, prose, table, tag } from "../parts/widgets.js";

const PAGE = 100;
const REMEDIES = { installed_package: "Dependencies", excluded: "Repositories" };

export function skippedView(life) {
  const live = new Live(life, arrive);
  const field = filterField(
    "Filter paths",
    "containing",
    "Filter, or enter any path to learn what became of it",
  );
  const [reasons, output] = [el("nav.chips", { "aria-label": "Reasons" }), el(".output")];

  function show({ repo, reason, containing, offset }) {
    setValue(field, containing);
    live.ask("skipped", { repo, reason, containing, offset: wholeNumber(offset), limit: PAGE });
  }

  function arrive(reply) {
    const { reason, containing } = current().parameters;
    const chip = (value, title, count) =>
      el(
        "a.chip",
        {
          href: addressOf("skipped", { reason: value, containing }),
          "aria-current": value === reason && "true",
          "data-key": title,
        },
        title.replaceAll("_", " "),
        el("span.count", number(count)),
      );
    const { count, reasons: counts = {} } = reply.skipped ?? {};
    patch(
      reasons,
      count > 0 && [
        chip(undefined, "all", count),
        Object.entries(counts).map(([why, n]) => chip(why, why, n)),
      ],
    );
    const isMixed = Object.keys(reply.snapshots ?? {}).length > 1;
    const rows = (reply.paths ?? []).map((row) => [
      pathLabel(isMixed ? `${row.repo_name}/${row.path}` : row.path),
      tag(row.reason),
      advice(row, reply.meanings[row.deciding_reason]),
    ]);
    patch(
      output,
      notice(reply),
      reply.explained?.map((each) => verdict(each, isMixed)),
      rows.length > 0 && [
        table("Skipped paths", ["Path", "Reason", "What to do"], rows),
        pager(reply.offset, rows.length, reply.total_paths, PAGE),
      ],
    );
  }

  const lead =
    "Nothing is left out without a reason. A skipped folder counts once, since it is never entered.";
  return { element: page("Skipped files", lead, el(".row", field), reasons, output), show };
}

function verdict(explained, isMixed) {
  const hint = isMixed ? `${explained.repo_name}: ${explained.message}` : explained.message;
  return notice({ hint }, explained.is_indexed_file && el("a", { href: fileAddress(explained) }, "Open it"));
}

function advice({ path, reason, deciding_reason }, meaning) {
  const view = REMEDIES[deciding_reason];
  const hasRule = reason === "ignored" || reason === "excluded";
  return el(
    "span.summary.advice",
    el("span", prose(meaning)),
    hasRule && el("button.plain", { onclick: () => amend({ containing: path, offset: "" }) }, "Which one?"),
    view && el("a", { href: addressOf(view.toLowerCase()) }, view),
  );
}
