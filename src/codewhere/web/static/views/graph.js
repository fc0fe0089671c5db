// The call graph around a symbol. The panel offers in words all that the drawing does.

import { amend, current, fileAddress, go, graphAddress } from "../address.js";
import { Latest } from "../api.js";
import { counted, el, fill, number, setValue } from "../dom.js";
import { followEdits } from "../overview.js";
import { drawing } from "../parts/drawing.js";
import { icon } from "../parts/icons.js";
import { Neighbourhood, SIDES, STEP, stepOf } from "../parts/neighbourhood.js";
import {
  blank,
  iconButton,
  kindBadge,
  notice,
  pathLabel,
  prose,
  submitting,
  tag,
  textField,
} from "../parts/widgets.js";

export function graphView(life) {
  const latest = new Latest();
  const field = textField({
    "aria-label": "Symbol",
    placeholder: "name, Class.name or path:name",
    "data-focus": true,
  });
  const canvas = el(".canvas", { role: "img" });
  const [panel, message] = [el("aside.panel", { "aria-label": "Chosen symbol" }), el(".graph-message")];
  const tool = (name, label, action) => iconButton(icon(name), label, async () => action(await picture));
  const zooming = el(
    ".zooming",
    tool("plus", "Zoom in", (it) => it.zoom(1.25)),
    tool("minus", "Zoom out", (it) => it.zoom(0.8)),
    tool("fit", "Fit the graph", (it) => it.fit()),
  );
  const stage = el(".stage", { hidden: true }, el(".board", canvas, legend(), zooming), panel);
  const select = (symbol) => amend({ at: symbol }, { replace: true });
  let [picture, opened, asked, first] = [null, null, "", null];

  function show(parameters) {
    const request = { symbol: parameters.symbol, repo: parameters.in ?? parameters.repo };
    const isSame = asked === (asked = JSON.stringify(request));
    if (isSame && first) return draw(parameters, latest.restart());
    [first, opened] = [null, null];
    setValue(field, parameters.symbol);
    if (!request.symbol) {
      latest.restart();
      const advice = "Enter a function, a method, a class or a file, or choose `Graph` on a search result.";
      return say(blank("graph", "Start from any symbol", el("p", prose(advice))));
    }
    element.ariaBusy = "true";
    latest.ask("surroundings", request, (reply, signal) => {
      if (reply.definitions?.length !== 1) return say(notice(reply), choices(reply));
      first = reply;
      return draw(parameters, signal);
    });
  }

  function askAgain() {
    const typed = field.value;
    first = null;
    show(current().parameters);
    setValue(field, typed);
  }

  function say(...content) {
    [stage.hidden, message.hidden, element.ariaBusy] = [true, false, "false"];
    fill(message, el(".sheet", content));
  }

  async function draw(parameters, signal) {
    const next = new Neighbourhood(first, parameters.open?.split("\n"));
    await next.load(parameters.at ?? next.start.symbol, opened, signal);
    if (signal.aborted) return;
    [stage.hidden, message.hidden] = [false, true];
    picture ??= drawing(canvas, life, { onSelect: select, onOpen: openOutwards });
    const surface = await picture;
    if (signal.aborted) return;
    opened = next;
    const layout = opened.layOut();
    const chosen = layout.nodes.find((node) => node.symbol === parameters.at) ?? opened.start;
    surface.draw(layout, chosen.symbol);
    canvas.ariaLabel = `A graph of ${counted(layout.nodes.length, "symbol")} and ${counted(layout.edges.length, "edge")}`;
    element.ariaBusy = "false";
    describe(chosen);
  }

  function take(steps, at) {
    amend({ open: steps.join("\n") || "none", at });
  }

  function openOutwards(symbol) {
    const { column } = opened.layOut().nodes.find((node) => node.symbol === symbol);
    const sides = column > 0 ? ["callees"] : ["callers", "subclasses"];
    take([...opened.steps, ...sides.map((side) => stepOf(side, symbol))], symbol);
  }

  function describe(vertex) {
    const reply = opened.around(vertex.symbol);
    const focused =
      panel.contains(document.activeElement) && (document.activeElement.dataset.side ?? "callers");
    fill(
      panel,
      el(
        "header",
        el("h2", kindBadge(vertex.type), el("span", vertex.name)),
        vertex.path
          ? el("a", { href: fileAddress(vertex, vertex.line) }, pathLabel(`${vertex.path}:${vertex.line}`))
          : null,
        vertex.symbol !== opened.start.symbol &&
          el(
            "a.button",
            { href: graphAddress(vertex.repo_name, vertex.symbol) },
            icon("graph"),
            "Start from here",
          ),
      ),
      notice(reply),
      reply.callers && SIDES.map((side) => section(vertex, side, reply[side])),
    );
    if (focused) (panel.querySelector(`[data-side=${focused}]`) ?? panel.querySelector("button, a"))?.focus();
  }

  function section(vertex, side, { total, ties }) {
    const title = side === "subclasses" && vertex.type === "method" ? "overrides" : side;
    const step = stepOf(side, vertex.symbol);
    const shown = ties.slice(0, opened.shownCount(side, vertex.symbol));
    const expand = () => take([...opened.steps, step], vertex.symbol);
    const collapse = () =>
      take(
        opened.steps.filter((each) => each !== step),
        vertex.symbol,
      );
    const verb = shown.length ? "Collapse" : "Expand";
    const toggle = {
      "data-side": side,
      "aria-label": `${verb} ${title}`,
      onclick: shown.length ? collapse : expand,
    };
    const left = ties.length - shown.length;
    if (!total && side === "subclasses") return null;
    return el(
      "section",
      { "aria-label": title },
      el(
        "h3",
        el("span", title),
        el("span.count", number(total)),
        total > 0 && el("button.small", toggle, verb),
      ),
      el(
        "ul",
        shown.map((tie) => tieRow(tie, select)),
      ),
      shown.length > 0 &&
        left > 0 &&
        el("button.plain", { "data-side": side, onclick: expand }, `Show ${Math.min(STEP, left)} more`),
      !left && total > ties.length && el("p.summary", `${number(total - ties.length)} more are not drawn.`),
    );
  }

  const form = el(
    "form.query-bar",
    { onsubmit: submitting(() => go("graph", { symbol: field.value.trim() })) },
    el("label.query", icon("graph"), field),
    el("button.primary", "Draw"),
  );
  const element = el(".graph", form, message, stage);
  life.addEventListener("abort", () => latest.restart());
  followEdits(askAgain, life);
  return { element, show };
}

function tieRow({ other, relationship_type, certainty, reason, sites: [{ path, line }] }, select) {
  const use = fileAddress({ repo_name: other.repo_name, path }, line);
  return el(
    "li",
    el(
      "button.plain",
      { onclick: () => select(other.symbol), title: other.symbol },
      kindBadge(other.type),
      el("span.name", other.name),
    ),
    certainty === "possible" && el("span", { title: reason }, tag(certainty, "warning")),
    !["CALLS", "OVERRIDES"].includes(relationship_type) &&
      el("span.summary", relationship_type.toLowerCase()),
    el(
      "a.line",
      { href: use, title: `${path}:${line}`, "aria-label": `The use at ${path}:${line}` },
      `:${line}`,
    ),
  );
}

function choices({ definitions = [], spans_repositories }) {
  const link = (each) =>
    el(
      "a",
      { href: graphAddress(each.repo_name, each.symbol) },
      kindBadge(each.type),
      el("span.name", each.name),
      spans_repositories && tag(each.repo_name),
      pathLabel(each.path),
    );
  return definitions.length > 0 && el("nav.choices", { "aria-label": "Definitions" }, definitions.map(link));
}

function legend() {
  const entry = (style, text) => el("span", el(`i.${style}`), text);
  return el(
    ".legend",
    entry("resolved", "resolved"),
    entry("possible", "possible"),
    entry("inherits", "extends or overrides"),
  );
}
