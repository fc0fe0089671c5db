// The chosen symbol and its neighbours, in words. It offers all that the drawing does.

import { amend, amendByTyping, fileAddress, graphAddress } from "../address.js";
import { counted, el, number, patch, setValue } from "../dom.js";
import { Live } from "../live.js";
import { icon } from "./icons.js";
import { SIDES, STEP, stepsText } from "./neighbourhood.js";
import { mentionList } from "./places.js";
import { kindBadge, notice, pathLabel, tag, textField } from "./widgets.js";

const SITES_IN_SIGHT = 6;

export function panel(life) {
  const [head, sides, mentions] = [el("header"), el(".sides"), el(".sides")];
  const live = new Live(life, (reply) => patch(mentions, mentionSection(reply)));
  const filter = textField({
    "aria-label": "Filter the neighbours",
    placeholder: "Filter by name or path",
    oninput: () => amendByTyping(filter, { only: filter.value, of: filter.value && vertex.symbol }),
  });
  const element = el(
    "aside.panel",
    { "aria-label": "Chosen symbol" },
    head,
    el(".row", filter),
    sides,
    mentions,
  );
  let vertex = null;

  function show(opened, chosen, { only, of }) {
    if (chosen.symbol !== vertex?.symbol) element.scrollTop = 0;
    vertex = chosen;
    const reply = opened.around(vertex.symbol) ?? {};
    const restart = { href: graphAddress(vertex.repo_name, vertex.symbol) };
    setValue(filter, of === vertex.symbol ? only : "");
    patch(
      head,
      el("h2", kindBadge(vertex.type), el("span", vertex.name)),
      vertex.path &&
        el("a", { href: fileAddress(vertex, vertex.line) }, pathLabel(`${vertex.path}:${vertex.line}`)),
      vertex.symbol !== opened.start.symbol && el("a.button", restart, icon("graph"), "Start from here"),
    );
    patch(sides, notice(reply), reply.callers && SIDES.map((side) => section(opened, vertex, side)));
    if (live.ask("mentions", { repo: vertex.repo_name, symbol: vertex.symbol })) patch(mentions);
  }

  return { element, show };
}

function section(opened, { symbol, type }, side) {
  const { total, ties: all } = opened.around(symbol)[side];
  if (!total && side === "subclasses") return null;
  const title = side === "subclasses" && type === "method" ? "overrides" : side;
  const [ties, count] = [opened.ties(side, symbol), opened.shownCount(side, symbol)];
  const showing = (wanted) => () =>
    amend({ open: stepsText(opened.showing([side], symbol, wanted)), at: symbol });
  const verb = count ? "Collapse" : "Expand";
  const toggle = { "aria-label": `${verb} ${title}`, onclick: showing(count ? 0 : STEP) };
  const left = count ? ties.length - count : 0;
  return el(
    "section",
    { "aria-label": title, "data-key": side },
    el(
      "h3",
      el("span", title),
      el("span.count", ties.length < all.length && `${number(ties.length)} of `, number(total)),
      total > 0 && el("button.small", toggle, verb),
    ),
    el("ul", ties.slice(0, count).map(tieRow)),
    el(
      "footer",
      left > 0 && el("button.plain", { onclick: showing(count + STEP) }, `Show ${Math.min(STEP, left)} more`),
      left > STEP && el("button.plain", { onclick: showing(total) }, `Show all ${number(ties.length)}`),
      total > all.length &&
        el("span.summary", `The last ${number(total - all.length)} cannot be listed here.`),
    ),
  );
}

/** These lines spell the name, and the graph cannot explain them. */
function mentionSection(reply) {
  if (!reply.total_mentions) return notice(reply);
  const title = el("h3", el("span", "mentions"), el("span.count", number(reply.total_mentions)));
  return el("section", { "aria-label": "mentions" }, title, notice(reply), mentionList(reply));
}

function tieRow({ other, relationship_type, certainty, reason, sites }) {
  const choose = { onclick: () => amend({ at: other.symbol }, { replace: true }), title: other.symbol };
  const links = sites.map(({ path, line, certainty }) =>
    el(
      `a.line.${certainty}`,
      {
        href: fileAddress({ repo_name: other.repo_name, path }, line),
        title: `${path}:${line}, ${certainty}`,
        "aria-label": `The use at ${path}:${line}`,
      },
      `:${line}`,
    ),
  );
  const more = links.slice(SITES_IN_SIGHT);
  return el(
    "li",
    { "data-key": other.symbol },
    el(
      ".tie",
      el("button.plain", choose, kindBadge(other.type), el("span.name", other.name)),
      certainty === "possible" && el("span", { title: reason }, tag(certainty, "warning")),
      !["CALLS", "OVERRIDES"].includes(relationship_type) &&
        el("span.summary", relationship_type.toLowerCase()),
      sites.length > 1 && el("span.count", counted(sites.length, "line")),
    ),
    el(
      ".sites",
      other.path && pathLabel(other.path),
      sites[0].path !== other.path && el("span.summary", other.path ? "· used at" : "used at"),
      links.slice(0, SITES_IN_SIGHT),
      more.length > 0 && el("details", el("summary", `${number(more.length)} more`), el(".sites", more)),
    ),
  );
}
