// This module builds elements. A string always becomes a text node, so nothing is ever read as markup.

const SVG = "http://www.w3.org/2000/svg";
const handlerNames = new WeakMap();

/** A call reads `el("a.quiet", { href, onclick }, "text", child)`. False, null and undefined are left out. */
export function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = ["svg", "path"].includes(tag)
    ? document.createElementNS(SVG, tag)
    : document.createElement(tag || "div");
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  const handlers = [];
  for (const [name, value] of Object.entries(attributes)) {
    if (!isPresent(value)) continue;
    if (name.startsWith("on")) handlers.push(name);
    if (name.startsWith("on")) element[name] = value;
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  if (handlers.length) handlerNames.set(element, handlers);
  return fill(element, rest);
}

/** This replaces the children. What may be shown again while it is in use takes `patch`. */
export function fill(element, ...children) {
  element.replaceChildren(fragmentOf(children));
  return element;
}

/**
 * This makes the children equal to those given, and keeps the nodes that are there. So the focus, a scroll
 * position, typed text and a click that has begun all last. Siblings that come and go need a `data-key`.
 */
export function patch(element, ...children) {
  const around = [];
  for (let each = document.activeElement; element.contains(each); each = each.parentElement)
    around.push(each);
  reconcile(element, fragmentOf(children));
  if (around.length && document.activeElement !== around[0]) {
    const heir = around.find((each) => each.isConnected);
    if (heir.tabIndex < 0) heir.tabIndex = -1;
    heir.focus({ preventScroll: true });
  }
  return element;
}

function reconcile(parent, model) {
  const spare = Map.groupBy([...parent.childNodes].reverse(), keyOf);
  const pairs = [...model.childNodes].map((node) => [spare.get(keyOf(node))?.pop(), node]);
  for (const unused of spare.values()) unused.forEach((node) => node.remove());
  let next = parent.firstChild;
  for (const [old, node] of pairs) {
    if (old) update(old, node);
    if (old && old === next) next = next.nextSibling;
    else parent.insertBefore(old ?? node, next);
  }
}

const keyOf = (node) => `${node.nodeName} ${node.dataset?.key ?? node.getAttribute?.("class")}`;

function update(old, model) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== model.data) old.data = model.data;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...model.getAttributeNames()])) {
    const value = model.getAttribute(name);
    const isTheUsers = name === "open" || (name === "tabindex" && value === null);
    if (isTheUsers || value === old.getAttribute(name)) continue;
    if (name === "style")
      old.style.cssText = model.style.cssText; // The policy refuses it as an attribute.
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const handlers = handlerNames.get(model) ?? [];
  for (const name of [...(handlerNames.get(old) ?? []), ...handlers]) old[name] = model[name];
  handlerNames.set(old, handlers);
  reconcile(old, model);
}

function fragmentOf(children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (isPresent(child) && child !== "") fragment.append(child);
  return fragment;
}

function isPresent(value) {
  return value !== false && value !== null && value !== undefined;
}

const givenValues = new WeakMap();

/** A field follows the address only when that changes, so what is being typed is left alone. */
export function setValue(field, value = "") {
  if (givenValues.get(field) !== value && field.value !== value) field.value = value;
  givenValues.set(field, value);
}

export function isTyping(event) {
  return event.target.matches("input, textarea, select");
}

export const number = (value) => value.toLocaleString("en");

export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
