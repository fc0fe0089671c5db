// The call graph around a symbol: a drawing, and a panel for the chosen one.

import { addressOf, amend, current, go, graphAddress } from "../address.js";
import { counted, el, patch, setValue } from "../dom.js";
import { Live } from "../live.js";
import { drawing } from "../parts/drawing.js";
import { icon } from "../parts/icons.js";
import { Neighbourhood, STEP, stepsText } from "../parts/neighbourhood.js";
import { panel } from "../parts/panel.js";
import { blank, definitionList, iconButton, notice, prose, submitting, textField } from "../parts/widgets.js";

export function graphView(life) {
  const live = new Live(life, arrive);
  const field = textField({
    "aria-label": "Symbol",
    placeholder: "name, Class.name or path:name",
    "data-focus": true,
  });
  const [canvas, message, details] = [el(".canvas", { role: "img" }), el(".graph-message"), panel(life)];
  const tool = (name, label, action) => iconButton(icon(name), label, async () => action(await picture));
  const zooming = el(
    ".zooming",
    tool("plus", "Zoom in", (it) => it.zoom(1.25)),
    tool("minus", "Zoom out", (it) => it.zoom(0.8)),
    tool("fit", "Fit the graph", (it) => it.fit()),
  );
  const stage = el(".stage", { hidden: true }, el(".board", canvas, legend(), zooming), details.element);
  let [picture, start, replies, opened, wanted] = [null, null, null, null, null];

  /** An address that names its repository holds one definition, and no other may stand in for that. */
  const requestOf = ({ symbol, in: repository, repo }) => ({
    symbol,
    repo: repository ?? repo,
    exact: Boolean(repository),
  });

  function show(parameters) {
    setValue(field, parameters.symbol);
    if (!parameters.symbol) {
      live.stop();
      const advice = "Enter a function, a method, a class or a file, or choose `Graph` on a search result.";
      return say(blank("graph", "Start from any symbol", el("p", prose(advice))));
    }
    if (live.ask("surroundings", requestOf(parameters)))
      [start, wanted, element.ariaBusy] = [null, null, "true"];
    else if (start) draw();
  }

  function arrive(reply) {
    if (reply.definitions?.length !== 1) {
      const address = (each) => graphAddress(each.repo_name, each.symbol);
      const choices = reply.definitions?.length ? reply.definitions : reply.suggestions;
      const search = addressOf("search", { q: current().parameters.symbol.split(":").pop() });
      return say(
        notice(reply),
        definitionList("Definitions", choices, address, reply.spans_repositories),
        reply.status === "empty" && el("p", el("a", { href: search }, "Search for it")),
      );
    }
    [start] = reply.definitions;
    replies = new Map([[start.symbol, reply]]);
    // A line or a bare name could come to mean something else, so the address takes the identity.
    const identity = { symbol: start.symbol, in: start.repo_name };
    live.rephrase("surroundings", requestOf(identity));
    amend(identity, { replace: true });
  }

  function say(...content) {
    [start, wanted] = [null, null];
    [stage.hidden, message.hidden, element.ariaBusy] = [true, false, "false"];
    patch(message, el(".sheet", content));
  }

  async function draw() {
    const { parameters } = current();
    const next = (wanted = new Neighbourhood(start, replies, parameters));
    await next.load();
    if (next !== wanted || life.aborted) return;
    [stage.hidden, message.hidden] = [false, true];
    const surface = await (picture ??= drawing(canvas, life, { onSelect: select, onOpen: openOutwards }));
    if (next !== wanted || life.aborted) return;
    opened = next;
    const layout = opened.layOut();
    const chosen = layout.nodes.find((node) => node.symbol === opened.selected) ?? opened.start;
    surface.draw(layout, chosen.symbol);
    canvas.ariaLabel = `A graph of ${counted(layout.nodes.length, "symbol")} and ${counted(layout.edges.length, "edge")}`;
    element.ariaBusy = "false";
    details.show(opened, chosen, parameters);
  }

  const nodeOf = (symbol) => opened.layOut().nodes.find((node) => node.symbol === symbol);

  function select(symbol) {
    const { type, place, parent } = nodeOf(symbol);
    if (type === "group") amend({ at: parent, only: place, of: parent });
    else amend({ at: symbol }, { replace: true });
  }

  function openOutwards(symbol) {
    const node = nodeOf(symbol);
    if (!node || node.type === "group") return;
    const sides = node.column > 0 ? ["callees"] : ["callers", "subclasses"];
    const count = opened.shownCount(sides[0], symbol) + STEP;
    amend({ open: stepsText(opened.showing(sides, symbol, count)), at: symbol });
  }

  function submit() {
    if (field.value.trim() === current().parameters.symbol) live.refresh();
    else go("graph", { symbol: field.value.trim() });
  }

  const form = el(
    "form.query-bar",
    { onsubmit: submitting(submit) },
    el("label.query", icon("graph"), field),
    el("button.primary", "Draw"),
  );
  const element = el(".graph", form, message, stage);
  return { element, show };
}

function legend() {
  const entry = (style, text) => el("span", el(`i.${style}`), text);
  return el(
    ".legend",
    entry("resolved", "resolved"),
    entry("possible", "possible"),
    entry("inherits", "extends or overrides"),
    el("span", "Double-click a symbol to expand it"),
  );
}
