// Terminal mode: the readout and the three shields.

import { h, region, svg } from "./dom.js";
import { openPersona } from "./personas.js";
import { session } from "./saved.js";
import { t } from "./words.js";

/** Together the three flash fewer than three times a second. */
const FLICKER_SECONDS = [0.9, 1.2, 1.55];

const points = (corners) => corners.map((corner) => corner.join(",")).join(" ");

function shield({ unit, corners, centre: [x, y] }, index) {
  const open = () => openPersona(session.units.find((each) => each.unit === unit));
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    open();
  };
  const word = svg("text.word", { x, y: y + 3.2 });
  const element = svg("g.shield", { role: "button", tabindex: 0, onclick: open, onkeydown },
    svg("polygon", { points: points(corners) }),
    svg("text.name", { x, y: y - 0.4 }, unit),
    word);
  element.style.setProperty("--period", `${FLICKER_SECONDS[index]}s`);
  element.style.setProperty("--phase", `${-Math.random() * 2}s`);
  element.show = (units) => {
    const state = units.find((each) => each.unit === unit);
    element.dataset.colour = state.colour;
    element.classList.toggle("thinking", Boolean(state.thinking));
    element.ariaLabel = `${unit} ${state.shield}. ${t("panel.persona")}`;
    word.textContent = state.shield;
  };
  return element;
}

/** The three shields, with `show(units)`. */
export function shields() {
  const { shields: shapes, links, hub } = session.board;
  const three = shapes.map(shield);
  const element = svg("svg.shields", { viewBox: "0 -1 60 34", role: "group", "aria-label": "MAGI" },
    links.map((ends) => svg("polyline", { points: points(ends) })),
    svg("text.hub", { x: hub[0], y: hub[1] + 1 }, "MAGI"),
    three);
  element.show = (units) => three.forEach((each) => each.show(units));
  return element;
}

export const stamp = ({ label, word, colour }) =>
  h("p.stamp", { "data-colour": colour }, label && h("span.kanji", { lang: "ja" }, label), h("span", word));

/** The whole board, with `show(decision)`. */
export function board() {
  const three = shields();
  const readout = region("div.readout", (rows) =>
    [h("p.kanji", { lang: "ja" }, "提訴"), rows.map((row) => h("p", row))]);
  const result = region("div.result", (verdict) =>
    [h("p.kanji", { lang: "ja" }, "決議"), stamp(verdict), verdict.needsMeaning && h("p", verdict.meaning)]);
  result.role = "status";
  const element = h("div.board", readout, three, result);
  element.show = (decision) => {
    three.show(decision.units);
    readout.show(decision.readout);
    result.show(decision.verdict);
  };
  return element;
}
