// Light or dark: as the system has it, unless the user chose.

import { el, fill } from "../dom.js";
import { icon } from "./icons.js";

const STORED = "codewhere.theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

const systemTheme = () => (systemIsDark.matches ? "dark" : "light");
const theme = () => localStorage.getItem(STORED) ?? systemTheme();
const opposite = () => (theme() === "dark" ? "light" : "dark");

export function applyTheme() {
  document.documentElement.dataset.theme = theme();
  dispatchEvent(new Event("theme"));
}

systemIsDark.addEventListener("change", applyTheme);

/** Going back to the system's theme also goes back to following it. */
function toggle() {
  if (opposite() === systemTheme()) localStorage.removeItem(STORED);
  else localStorage.setItem(STORED, opposite());
  applyTheme();
}

export function themeButton() {
  const button = el("button.icon", { onclick: toggle });
  const label = () => {
    button.title = button.ariaLabel = `Switch to the ${opposite()} theme`;
    fill(button, icon(opposite()));
  };
  addEventListener("theme", label);
  label();
  return button;
}
