// A file's symbols, with a filter. Tab stops at one row, and the arrows move on from there.

import { fileAddress } from "../address.js";
import { el, number, patch } from "../dom.js";
import { kindBadge, textField } from "./widgets.js";

const MAX_ROWS = 1500;
const MAX_DEPTH = 6;

/** `onLeave` follows Escape, and `onChoose` the choice of a symbol. */
export function outline({ onLeave, onChoose }) {
  const rows = el("nav.outline", { "aria-label": "Outline", onclick: onChoose });
  const filter = textField({
    "aria-label": "Filter the outline",
    placeholder: "Filter symbols",
    oninput: list,
  });
  let [file, chosen] = [null, null];

  function show(shown, symbol) {
    if (shown && file && shown.path !== file.path) filter.value = "";
    [file, chosen] = [shown, symbol];
    list();
  }

  function list() {
    if (!file) return patch(rows);
    const depths = [];
    for (const symbol of file.symbols) depths.push(symbol.parent < 0 ? 0 : depths[symbol.parent] + 1);
    const wanted = filter.value.trim().toLowerCase();
    const matches = [...file.symbols.entries()].filter(([, { name }]) => name.toLowerCase().includes(wanted));
    const listed = matches.slice(0, MAX_ROWS);
    const entrance = listed.some(([, symbol]) => symbol === chosen) ? chosen : listed[0]?.[1];
    const row = ([position, symbol]) =>
      el(
        "a",
        {
          href: fileAddress(file, `${symbol.first_line}-${symbol.last_line}`),
          tabindex: symbol === entrance ? 0 : -1,
          "aria-current": symbol === chosen && "location",
          "data-key": symbol.name,
          "--depth": wanted ? 0 : Math.min(depths[position], MAX_DEPTH),
        },
        kindBadge(symbol.type),
        el("span.name", symbol.name),
      );
    const more = matches.length - listed.length;
    patch(
      rows,
      listed.map(row),
      !listed.length && el("p", "No symbols."),
      more > 0 && el("p", `${number(more)} more. Filter to find them.`),
    );
  }

  function onkeydown(event) {
    if (event.key === "Escape") onLeave();
    else if (event.key === "Enter" && event.target === filter) rows.querySelector("a")?.click();
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      const stops = [filter, ...rows.querySelectorAll("a")];
      stops[stops.indexOf(event.target) + (event.key === "ArrowUp" ? -1 : 1)]?.focus();
    } else return;
    event.preventDefault();
  }

  const reveal = () => rows.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  return { element: el("aside", { onkeydown }, el(".pane-head", filter), rows), filter, show, reveal };
}
