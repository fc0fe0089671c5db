// This module builds elements. A string always becomes a text node, so nothing is ever read as markup.

/** A call reads `el("a.quiet", { href, onclick }, "text", child)`. False, null and undefined are left out. */
export function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, rest);
}

export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (isPresent(child)) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

function isPresent(value) {
  return value !== false && value !== null && value !== undefined;
}

/** A field is left alone if it has the value, since setting it would move the caret. */
export function setValue(field, value = "") {
  if (field.value !== value) field.value = value;
}

export function isTyping(event) {
  return event.target.matches("input, textarea, select");
}

export const number = (value) => value.toLocaleString("en");

export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
