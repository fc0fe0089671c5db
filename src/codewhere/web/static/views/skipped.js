// What is not indexed, and why.

import { addressOf, amend } from "../address.js";
import { Latest, call } from "../api.js";
import { el, fill, number, setValue } from "../dom.js";
import { repositories } from "../overview.js";
import { notice, page, pathLabel, table, tag, textField } from "../parts/widgets.js";

const PAGE = 100;

export function skippedView(life) {
  const latest = new Latest();
  const oninput = () => amend({ containing: field.value, offset: "" }, { replace: true });
  const field = textField({
    "aria-label": "Filter paths",
    placeholder: "Filter paths",
    "data-focus": true,
    oninput,
  });
  const [reasons, output] = [el("nav.chips", { "aria-label": "Reasons" }), el(".output")];

  function show({ repo, reason, containing, offset: given }) {
    const offset = Number(given) || 0;
    setValue(field, containing);
    latest.ask("skipped", { repo, reason, containing, offset, limit: PAGE }, (reply) => {
      const chip = (value, title, count) =>
        el(
          "a.chip",
          {
            href: addressOf("skipped", { reason: value, containing }),
            "aria-current": value === reason && "true",
          },
          title.replaceAll("_", " "),
          el("span.count", number(count)),
        );
      const { count, reasons: counts = {} } = reply.skipped ?? {};
      fill(
        reasons,
        count > 0 && [
          chip(undefined, "all", count),
          Object.entries(counts).map(([why, n]) => chip(why, why, n)),
        ],
      );
      const isMixed = new Set(reply.paths?.map((row) => row.repo_name)).size > 1;
      const rows = (reply.paths ?? []).map((row) => [
        pathLabel(isMixed ? `${row.repo_name}/${row.path}` : row.path),
        tag(row.reason),
        explanation(row, reply.meanings[row.reason]),
      ]);
      fill(
        output,
        notice(reply),
        rows.length > 0 && [
          table("Skipped paths", ["Path", "Reason", "What to do"], rows),
          pager(offset, rows.length, reply.total_paths),
        ],
      );
      // The link or button that was pressed has just been replaced.
      if (document.activeElement === document.body) reasons.querySelector("[aria-current]")?.focus();
    });
  }

  life.addEventListener("abort", () => latest.restart());
  const lead =
    "Nothing is left out without a reason. A skipped folder counts once, since it is never entered.";
  return { element: page("Skipped files", lead, el(".row", field), reasons, output), show };
}

function explanation(row, meaning) {
  const text = el("span.summary", meaning, " ");
  async function findRule() {
    const root = repositories().find((each) => each.repo_name === row.repo_name)?.path ?? ".";
    const reply = await call("why", { path: `${root}/${row.path}` });
    fill(text, reply.message ?? reply.error);
  }
  if (["ignored", "excluded"].includes(row.reason))
    text.append(el("button.plain", { onclick: findRule }, "Which one?"));
  return text;
}

function pager(offset, count, total) {
  const step = (title, to, disabled) =>
    el("button", { disabled, onclick: () => amend({ offset: to }) }, title);
  return el(
    ".pager",
    el(
      "span.summary",
      { role: "status" },
      `${number(offset + 1)}–${number(offset + count)} of ${number(total)}`,
    ),
    total > count && [
      step("Previous", Math.max(0, offset - PAGE), !offset),
      step("Next", offset + PAGE, offset + count >= total),
    ],
  );
}
