// One repository: its figures, and what can be done with it.

import { addressOf } from "../address.js";
import { el, number } from "../dom.js";
import { status } from "../status.js";
import { ago, statusTag, textField, working } from "./widgets.js";

// Each edit asks for one value, or only for a yes.
const EDITS = {
  Rename: { call: "rename", field: "new_name", label: "New name" },
  Move: { call: "move", field: "path", label: "New folder" },
  Remove: { call: "remove", warning: "Its index, excludes and dependencies go. Its files stay." },
};

/** `edit` names the edit whose form is open, and `onEdit(name)` opens another or none. */
export function card(state, actions, edit, onEdit) {
  const { repo_name, path, total_chunks, vectors_count, progress } = state;
  const isRoot = path === status.root;
  const repo = isRoot ? "" : repo_name;
  const figure = (label, value) => el("div", el("dt", label), el("dd", value));
  const hasModel = status.state.code_db.model !== "off";
  const index = (body) => actions.control(path, "index", isRoot ? body : { path, ...body });
  const excludeChip = (glob) =>
    el(
      "span.chip",
      { "data-key": glob },
      glob,
      el("button.plain", { "aria-label": `Stop excluding ${glob}`, ...index({ no_excludes: [glob] }) }, "×"),
    );
  const editButton = (name) =>
    el("button.plain", { "aria-label": `${name} ${repo_name}`, onclick: () => onEdit(name) }, name);
  const isCheckout = state.status !== "published";
  const canIndex = isCheckout && state.status !== "missing" && !progress;
  return el(
    "article.card",
    { "aria-label": repo_name, "data-key": path || repo_name },
    el(
      "header",
      el("h2", el("a", { href: addressOf("search", { repo }) }, repo_name)),
      statusTag(state.status),
    ),
    el("p.location", { title: path }, path),
    el(
      "dl.figures",
      figure("Files", number(state.indexed_files)),
      figure("Chunks", number(total_chunks)),
      figure("Vectors", hasModel ? `${Math.floor((100 * vectors_count) / (total_chunks || 1))}%` : "off"),
      figure("Skipped", el("a", { href: addressOf("skipped", { repo }) }, number(state.skipped.count))),
    ),
    state.excludes.length > 0 &&
      el(".chips.excludes", el("span.summary", "Excluded"), state.excludes.map(excludeChip)),
    el(
      "footer",
      progress
        ? working(progress)
        : el("span.summary", state.updated_at && ["Updated ", ago(state.updated_at)]),
      canIndex && el("button.small", { "aria-label": `Index ${repo_name}`, ...index({}) }, "Index now"),
    ),
    isCheckout && state.named && el(".edits", (isRoot ? ["Rename"] : Object.keys(EDITS)).map(editButton)),
    edit && editForm(edit, state, actions, () => onEdit(null)),
  );
}

function editForm(name, { repo_name, path }, actions, close) {
  const { call, field, label, warning } = EDITS[name];
  async function onsubmit(event) {
    event.preventDefault();
    const values = [...new FormData(event.target)].map(([key, value]) => [key, value.trim()]);
    const reply = await actions.send(path, call, { name: repo_name, ...Object.fromEntries(values) });
    if (reply?.success) close();
  }
  return el(
    "form.row",
    { onsubmit, "data-key": name },
    field
      ? textField({ name: field, "aria-label": label, placeholder: label, required: true })
      : el("p.summary", warning),
    el("button.primary", name),
    el("button", { type: "button", onclick: close }, "Keep as is"),
  );
}
