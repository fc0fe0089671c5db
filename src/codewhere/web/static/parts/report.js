// A view that is one table of a reply's rows, with a filter and pages.

import { wholeNumber } from "../address.js";
import { el, patch, setValue } from "../dom.js";
import { Live } from "../live.js";
import { filterField, notice, page, pager, table, tag } from "./widgets.js";

const PAGE = 200;

/** `name` is that of the call and of the list in its reply. The filter looks in `textOf(row)`. */
export function report(life, { name, title, lead, columns, cellsOf, textOf }) {
  const live = new Live(life, (answer) => list((reply = answer)));
  const [field, output] = [filterField(`Filter ${title.toLowerCase()}`, "containing"), el(".output")];
  let [shown, reply] = [{}, null];

  function show(parameters) {
    shown = parameters;
    setValue(field, shown.containing);
    live.ask(name, { repo: shown.repo });
    list();
  }

  function list() {
    if (!reply) return patch(output, el("p.summary", { role: "status" }, "Looking."));
    const words = (shown.containing ?? "").toLowerCase().split(/\s+/);
    const all = reply[name] ?? [];
    const rows = all.filter((row) => words.every((word) => textOf(row).toLowerCase().includes(word)));
    const offset = wholeNumber(shown.offset) < rows.length ? wholeNumber(shown.offset) : 0;
    const withRepository = (row) => [
      ...cellsOf(row),
      ...(reply.spans_repositories ? [tag(row.repo_name)] : []),
    ];
    const onPage = rows
      .slice(offset, offset + PAGE)
      .map((row) => ({ key: textOf(row), cells: withRepository(row) }));
    patch(
      output,
      notice(reply),
      all.length > 0 && !rows.length && notice({ status: "empty", hint: "No row passes the filter." }),
      rows.length > 0 && [
        table(title, reply.spans_repositories ? [...columns, "Repository"] : columns, onPage),
        pager(offset, onPage.length, rows.length, PAGE),
      ],
    );
  }

  return { element: page(title, lead, el(".row", field), output), show };
}
