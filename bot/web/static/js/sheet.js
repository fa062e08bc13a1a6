// A plan's text, with each problem beside its line.

import { button, fill, h } from "./dom.js";
import { t } from "./words.js";

const MOST_SHOWN = 60;
const SUGGESTED = /<!--.*-->\s*$/; // how the server marks a line that the model wrote

/** A text area over a copy of its lines. The copy sizes it, numbers it and marks the problems. */
export function sheet(onKeep) {
  const area = h("textarea", {
    "aria-label": t("method.form_title"), placeholder: t("panel.plan_placeholder"), spellcheck: "false",
  });
  const copy = h("div.lines", { "aria-hidden": "true" });
  const margin = h("ul.problems");
  let problems = [];

  function drawLines() {
    const marked = new Set(problems.map((each) => each.line));
    const rows = document.createDocumentFragment();
    area.value.split("\n").forEach((text, index) =>
      rows.append(h("div", { class: marked.has(index + 1) ? "marked" : SUGGESTED.test(text) && "suggested" },
        text || " ")));
    fill(copy, rows);
    align();
  }

  function align() {
    let bottom = 0;
    const gaps = [...margin.children].map((note, index) => {
      const gap = Math.max(0, (copy.children[problems[index].line - 1]?.offsetTop ?? 0) - bottom);
      bottom += gap + note.offsetHeight;
      return gap;
    });
    gaps.forEach((gap, index) => margin.children[index].style.setProperty("--gap", `${gap}px`));
  }

  function goTo(line) {
    const start = area.value.split("\n").slice(0, line).join("\n").length;
    area.focus({ preventScroll: true });
    area.setSelectionRange(start, start);
    copy.children[line - 1]?.scrollIntoView({ block: "center" });
  }

  const note = ({ line, message, criterion }) => h("li", h("div",
    line && button(t("method.line", { number: line }), () => goTo(line), "link"),
    h("span", message),
    criterion && button(t("panel.keep_criterion"), () => onKeep(criterion), "link")));

  function showProblems(found) {
    problems = found.toSorted((one, other) => (one.line ?? 0) - (other.line ?? 0)).slice(0, MOST_SHOWN);
    fill(margin, problems.map(note));
    drawLines();
  }

  area.addEventListener("input", drawLines);
  new ResizeObserver(() => requestAnimationFrame(align)).observe(copy);
  return { element: h("div.sheet", h("div.paper", copy, area), margin), area, showProblems };
}
