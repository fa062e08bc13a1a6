// A plan's tasks as a graph, in which each stands to the right of those that it waits for.

import { h, svg } from "./dom.js";
import { t } from "./words.js";

const WIDTH = 200;
const HEIGHT = 92;
const GAP_X = 52;
const GAP_Y = 24;

export const STATUSES = {
  pending: { mark: "○", colour: "idle", code: "method.pending" },
  in_progress: { mark: "◐", colour: "amber", code: "method.in_progress" },
  completed: { mark: "●", colour: "blue", code: "method.completed" },
  skipped: { mark: "⊘", colour: "grey", code: "method.skipped" },
};

/** The tasks come in the order of their dependencies. */
function placed(tasks) {
  const places = new Map();
  const filled = [];
  for (const task of tasks) {
    const column = Math.max(-1, ...task.dependsOn.map((id) => places.get(id).column)) + 1;
    const row = filled[column] ?? 0;
    filled[column] = row + 1;
    places.set(task.id, { column, x: column * (WIDTH + GAP_X), y: row * (HEIGHT + GAP_Y) });
  }
  return places;
}

/** An arrow that skips a column runs in the gap beneath its row, and not behind other tasks. */
function arrow(from, to) {
  const [x1, y1, x2, y2] = [from.x + WIDTH, from.y + HEIGHT / 2, to.x - 2, to.y + HEIGHT / 2];
  const bend = (x, y, endX, endY) => `C${(x + endX) / 2},${y} ${(x + endX) / 2},${endY} ${endX},${endY}`;
  const lane = from.y + HEIGHT + GAP_Y / 2;
  const way = to.column - from.column === 1
    ? bend(x1, y1, x2 - 6, y2)
    : `${bend(x1, y1, x1 + GAP_X, lane)} H${x2 - GAP_X} ${bend(x2 - GAP_X, lane, x2 - 6, y2)}`;
  return svg("path", { d: `M${x1},${y1} ${way} H${x2} m-6,-4 l6,4 l-6,4` });
}

export function graph(tasks, worried, open) {
  const places = placed(tasks);
  const all = [...places.values()];
  const width = Math.max(...all.map(({ x }) => x)) + WIDTH;
  const height = Math.max(...all.map(({ y }) => y)) + HEIGHT + GAP_Y;
  const boxes = tasks.map((task) => {
    const { mark, colour, code } = STATUSES[task.status];
    const box = h("button.task", { type: "button", "data-colour": colour, onclick: () => open(task) },
      h("span.state", `${mark} ${task.id}`),
      h("span.subject", task.title),
      h("span.quiet", t(code), worried.has(task.id) && h("span.worry", ` ▲ ${t("panel.worry")}`)));
    const { x, y } = places.get(task.id);
    Object.assign(box.style, { left: `${x}px`, top: `${y}px`, width: `${WIDTH}px`, height: `${HEIGHT}px` });
    return box;
  });
  const arrows = tasks.map((task) => task.dependsOn.map((id) => arrow(places.get(id), places.get(task.id))));
  return h("div.graph", h("div", svg("svg", { width, height, "aria-hidden": "true" }, arrows), boxes));
}
