// The first screen: the form for a question, and the council standing by.

import { follow, post } from "./api.js";
import { board, shields } from "./board.js";
import { button, fill, h, region } from "./dom.js";
import { encoded, filePicker, takeDrops } from "./files.js";
import { choices, field, form, textarea } from "./forms.js";
import { historyRow } from "./history.js";
import { modeSwitch } from "./modes.js";
import { pollFields, pollTerms } from "./poll.js";
import { session } from "./saved.js";
import { t } from "./words.js";

const standby = () => ({
  units: session.units.map((unit) => ({ ...unit, colour: "idle", shield: "STANDBY" })),
  readout: ["CODE", "FILE", "EXTENTION", "EX_MODE", "PRIORITY"].map((name) => `${name}:----`),
  verdict: { word: "STANDBY", colour: "idle" },
});

function questionForm(signal) {
  let files = [];
  const attached = h("ul.files");
  function setFiles(chosen) {
    files = chosen;
    fill(attached, files.map((file) => h("li", file.name,
      button(t("panel.remove"), () => setFiles(files.filter((other) => other !== file))))));
  }
  const add = (more) => setFiles([...files, ...more]);

  async function send({ question, context, tier, options, ...terms }) {
    const { seq } = await post("panel/upload/question", {
      question,
      context,
      tier: tier || null,
      options: options.split("\n").map((option) => option.trim()).filter(Boolean),
      poll: pollTerms(terms),
      files: await encoded(files),
    });
    location.hash = `#/decision/${seq}`;
  }

  const more = h("details", h("summary", t("panel.more_fields")),
    field(t("vote.context"), textarea("context"), t("form.context_hint")),
    field(t("choice.options"), textarea("options", { rows: 2 }), t("choice.options_hint")),
    choices(t("form.tier"), "tier", [
      ["", t("form.tier_automatic")],
      ["normal", t("council.tier_normal")],
      ["critical", t("council.tier_critical")],
    ]),
    pollFields(true));
  const element = form("question", send,
    field(t("form.question"),
      textarea("question", { rows: 3, required: true, placeholder: t("form.question_example") }),
      t("form.question_hint")),
    more,
    attached,
    h("div.actions",
      h("button.primary", t("form.ask_submit")),
      filePicker(t("panel.add_files"), add, true),
      h("span.hint", t("panel.drop_files"))));
  more.open = ["context", "options", "tier", "poll"].some((name) => element.elements[name].value);
  element.classList.add("ask");
  element.addEventListener("paste", ({ clipboardData }) => {
    if (!clipboardData.types.includes("text/plain")) add([...clipboardData.files]);
  });
  takeDrops(element, add, signal);
  return element;
}

export async function show(screen, signal) {
  const [whole, three] = [board(), shields()];
  whole.show(standby());
  three.show(standby().units);
  const recent = region("section.recent", (decisions) => [
    h("h2.label", t("panel.recent")),
    decisions.length ? h("ul.rows", decisions.map(historyRow)) : h("p.quiet", t("panel.no_decisions")),
  ]);
  fill(screen,
    h("div.title", h("h1", t("form.ask_title")), modeSwitch(screen)),
    h("div.terminal-only", whole),
    h("div.beside",
      questionForm(signal),
      h("figure.detail-only", three, h("figcaption.hint", t("panel.about_council")))),
    recent);
  await follow("history?limit=5", (page) => recent.show(page.summary), signal);
}
