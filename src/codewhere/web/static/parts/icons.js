// Line icons on a 24-unit grid. They are decoration: whatever holds one has a label of its own.

import { el } from "../dom.js";

const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  search: `${circle(11, 11, 7)}M16 16l5 5`,
  graph: `${circle(5, 12, 2.5)}${circle(19, 5, 2.5)}${circle(19, 19, 2.5)}M7.4 11l9.3-4.8M7.4 13l9.3 4.8`,
  file: "M6 3h8l5 5v13H6zM14 3v5h5",
  editor: "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  light: `${circle(12, 12, 4)}M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.4 1.4M17.6 17.6L19 19M5 19l1.4-1.4M17.6 6.4L19 5`,
  dark: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  lock: "M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4",
  notice: `${circle(12, 12, 9)}M12 7.5v5.5M12 16.4v.1`,
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
};

export const icon = (name) =>
  el("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, el("path", { d: PATHS[name] }));
