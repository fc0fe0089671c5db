// Makes the names in a listing lead to their definitions.

import { fileAddress, graphAddress, visit } from "../address.js";
import { call } from "../api.js";
import { el, patch } from "../dom.js";
import { definitionList, iconButton, notice } from "./widgets.js";

// A click waits this long, since a second one would select the word.
const DOUBLE_CLICK_MILLISECONDS = 250;

/** This returns the element that offers a choice. `file()` gives what is shown, or null if it has no graph. */
export function followNames(code, file) {
  const offer = el(".offer");
  const close = () => patch(offer);
  let timer;

  async function follow(from, name, line) {
    const reply = await call("definition", { repo: from.repo_name, path: from.path, line, name });
    const [only] = reply.definitions ?? [];
    if (file()?.path !== from.path || !offer.isConnected) return;
    if (reply.certainty === "resolved") return visit(fileAddress(only, only.line));
    const address = (each) =>
      each.path ? fileAddress(each, each.line) : graphAddress(each.repo_name, each.symbol);
    const lead = only?.path
      ? " is not resolved here. It is local, or it may be:"
      : " comes from outside this repository:";
    patch(
      offer,
      el("header", only ? el("p", el("code", name), lead) : notice(reply), iconButton("×", "Close", close)),
      definitionList("Possible definitions", reply.definitions, address),
    );
  }

  code.element.addEventListener("mousemove", (event) => {
    const range = file() && !event.buttons && nameAt(event);
    code.element.classList.toggle("pointing", Boolean(range));
    CSS.highlights?.set("name", range ? new Highlight(range) : new Highlight());
  });
  code.element.addEventListener("mouseleave", () => CSS.highlights?.delete("name"));
  code.element.addEventListener("click", (event) => {
    clearTimeout(timer);
    const range = file() && getSelection().isCollapsed && nameAt(event);
    if (!range) return;
    timer = setTimeout(follow, DOUBLE_CLICK_MILLISECONDS, file(), range.toString(), code.lineAt(event));
  });
  return { element: offer, close };
}

function nameAt({ target, clientX: x, clientY: y }) {
  if (!target.closest("code") || target.closest(".t-comment, .t-keyword, .t-string")) return null;
  const caret = document.caretPositionFromPoint?.(x, y) ?? document.caretRangeFromPoint(x, y);
  const [node, offset] = [caret.offsetNode ?? caret.startContainer, caret.offset ?? caret.startOffset];
  const words = node.data?.matchAll(/[\p{L}_][\p{L}\p{N}_]*/gu) ?? [];
  const word = [...words].find((each) => each.index <= offset && offset <= each.index + each[0].length);
  if (!word) return null;
  const range = new Range();
  range.setStart(node, word.index);
  range.setEnd(node, word.index + word[0].length);
  const { left, right } = range.getBoundingClientRect();
  return left <= x && x <= right ? range : null;
}
