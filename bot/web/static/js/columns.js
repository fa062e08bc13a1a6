// Detail mode: a column for each unit, and the figures beneath them.

import { news } from "./api.js";
import { button, dotted, h, region } from "./dom.js";
import { openPersona } from "./personas.js";
import { effectsOn, session } from "./saved.js";
import { list } from "./text.js";
import { t } from "./words.js";

const TYPING_MS = 1800;

function typeOut(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push([walker.currentNode, [...walker.currentNode.data]]);
  const length = texts.reduce((sum, [, letters]) => sum + letters.length, 0);
  const start = performance.now();
  (function step() {
    const share = (performance.now() - start) / TYPING_MS;
    let left = Math.ceil(length * share);
    for (const [node, letters] of texts) {
      node.data = letters.slice(0, Math.max(0, left)).join("");
      left -= letters.length;
    }
    element.classList.toggle("typing", share < 1);
    if (share < 1) requestAnimationFrame(step);
  })();
}

const part = (code, content) => [h("h3.label", t(code)), content];
const listed = (code, items, tag) => items.length > 0 && part(code, list(items, tag));
const folded = (title, ...content) => h("details", h("summary", title), content);

const abilityCall = (call) =>
  folded(t(call.ok ? "council.used" : "council.used_badly", { tool: call.tool }),
    Object.entries(call.args).map(([name, value]) =>
      h("pre", `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)),
    h("pre.output", call.output));

function reasons(opinion) {
  if (opinion.error) return h("p", opinion.error);
  const full = opinion.findings.length > 0;
  const steps = opinion.steps.length ? opinion.steps : [opinion.next_step].filter(Boolean);
  return [
    opinion.headline && h("p.headline", opinion.headline),
    !full && opinion.reason !== opinion.headline && h("p", opinion.reason),
    listed("choice.ranking", opinion.ranking, "ol"),
    listed("choice.acceptable", opinion.acceptable),
    full ? listed("advice.findings", opinion.findings) : listed("council.key_factors", opinion.key_factors),
    listed("council.risks", opinion.risks.filter((risk) => !opinion.findings.includes(risk))),
    listed("advice.fixes", opinion.fixes.map((fix) => [h("code", fix.task), " ", t("advice.fix", fix)])),
    opinion.quotes.length > 0 && part("advice.quotes", opinion.quotes.map((quote) => h("blockquote", quote))),
    listed("council.worrying_tasks", opinion.worries),
    listed("advice.steps", steps, "ol"),
    opinion.caveats && opinion.caveats !== opinion.next_step && part("council.caveats", h("p", opinion.caveats)),
    opinion.analysis && folded(t("advice.analysis"), h("p", opinion.analysis)),
    opinion.tool_calls.map(abilityCall),
  ];
}

function column(seat) {
  const role = h("span.role");
  const lamp = region("p.lamp", (stance) => stance);
  const body = region("div.reasons", (opinion) => opinion && reasons(opinion));
  const writing = h("p.writing");
  const foot = region("footer", ({ model, confidence }) => dotted(confidence && `CONF ${confidence}`, model));
  const name = button(seat.unit, () => openPersona(seat), "name");
  name.title = t("panel.persona");
  const element = h("section.unit", h("header", h("h2", name), role), lamp, writing, body, foot);
  let thinking = false;
  element.write = (text) => {
    if (thinking) writing.textContent = text;
  };
  element.show = (unit, language) => {
    const { opinion } = unit;
    element.dataset.colour = unit.colour;
    element.classList.toggle("thinking", Boolean(unit.writing));
    role.textContent = unit.role || seat.role;
    body.lang = writing.lang = language ?? "";
    lamp.show(unit.stance);
    body.show(opinion ?? null);
    foot.show({
      model: opinion ? opinion.model : seat.model,
      confidence: opinion?.confidence?.toFixed(2),
    });
    if (thinking && opinion && effectsOn() && !writing.textContent) typeOut(body);
    if (!unit.writing) writing.textContent = "";
    thinking = unit.writing;
  };
  return element;
}

/** The three columns, with `show(decision)`. */
export function columns(signal) {
  const three = session.units.map(column);
  const element = h("div.columns", three);
  let shown;
  element.show = ({ key, units, language }) => {
    shown = key;
    three.forEach((each, index) => each.show(units[index], language));
  };
  news.addEventListener("partial", ({ detail: { id, unit, text } }) => {
    if (id === shown) three[session.units.findIndex((each) => each.unit === unit)].write(text);
  }, { signal });
  return element;
}

const duration = (ms) =>
  ms < 60_000 ? `${(ms / 1000).toFixed(1)}s` : `${Math.floor(ms / 60_000)}m ${Math.floor(ms / 1000) % 60}s`;

/** The row of figures, with `show(decision)`. Its clock runs while the vote is open. */
export function figures(signal) {
  const row = region("dl.figures", (values) =>
    Object.entries(values).map(([name, value]) => h("div", h("dt", name), h("dd", value ?? "—"))));
  let latest;
  function draw() {
    const { vote, unanimous, confidence, elapsedMs } = latest.figures;
    row.show({
      VOTE: vote,
      UNANIMOUS: { true: "YES", false: "NO" }[unanimous],
      "CONF AVG": confidence?.toFixed(2),
      ELAPSED: duration(elapsedMs ?? Math.max(0, Date.now() - Date.parse(latest.createdAt))),
    });
  }
  const clock = setInterval(() => latest && draw(), 500);
  signal.addEventListener("abort", () => clearInterval(clock));
  const element = h("div", row);
  element.show = (decision) => {
    latest = decision;
    draw();
  };
  return element;
}
