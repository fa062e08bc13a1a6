// The persona behind a shield: reading it, editing it, and its earlier versions.

import { call, get } from "./api.js";
import { button, dotted, fill, h, toast } from "./dom.js";
import { dialog, field, textarea } from "./forms.js";
import { draft, session } from "./saved.js";
import { person, time } from "./text.js";
import { t } from "./words.js";

const SOURCES = {
  built_in: "persona.built_in",
  file: "persona.from_file",
  workspace: "persona.of_workspace",
  channel: "persona.of_channel",
};

export async function openPersona({ name, unit }) {
  const path = `panel/personas/${name}`;
  const unsaved = draft(path);
  let persona = await get(path).catch((refusal) => toast(refusal.message));
  if (!persona || document.querySelector("dialog")) return;
  const body = h("div");
  const news = h("p.news", { role: "status" });
  const element = dialog("persona", unit, news, body);
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.isComposing || !body.querySelector("textarea")) return;
    event.preventDefault();
    news.textContent = t("panel.save_or_not");
  });

  async function change(method, query, edited) {
    try {
      const { changed } = await call(method, path + query, edited);
      unsaved.forget();
      persona = await get(path);
      view(t(changed ? "persona.saved" : "persona.unchanged"));
    } catch (refusal) {
      news.textContent = refusal.message;
      if (refusal.status !== 409) return;
      persona = await get(path);
      if (edited) edit({ text: edited.text, seen: persona.seen }, true);
      else view(refusal.message);
    }
  }

  function edit({ text, seen }, overtaken) {
    const area = textarea("text", { rows: 18, spellcheck: "false" }, text);
    const edited = () => ({ text: area.value, seen });
    area.addEventListener("input", () => unsaved.write(edited()));
    news.textContent = overtaken ? t("panel.persona_overtaken") : "";
    const discard = () => {
      unsaved.forget();
      view();
    };
    fill(body,
      overtaken && h("details", h("summary", t("method.their_changes")), h("pre", persona.text)),
      field(t("persona.text"), area),
      h("div.actions",
        button(t("common.save"), () => change("PUT", "", edited()), "primary"),
        button(t("panel.do_not_save"), discard)));
    area.focus();
  }

  const version = ({ number, channel, author, createdAt, text }) =>
    h("details",
      h("summary", dotted(t("persona.version", { number }),
        t(channel ? SOURCES.channel : SOURCES.workspace), person(author), time(createdAt))),
      h("pre", text || t("persona.was_reset")),
      text && session.admin && button(t("persona.restore"), () => edit({ text, seen: persona.seen })));

  function view(said = "") {
    const editing = button(t("persona.edit"), () => edit(persona), "primary");
    const reset = () => change("DELETE", `?seen=${persona.seen}`);
    editing.disabled = !session.admin;
    news.textContent = said;
    fill(body,
      h("p.quiet", dotted(t(SOURCES[persona.source]), t("persona.length", { count: persona.text.length }))),
      persona.warning && h("p.error", persona.warning),
      h("pre.text", { tabindex: 0 }, persona.text),
      h("div.actions", editing,
        !session.admin && h("span.hint", t("persona.admins_edit")),
        session.admin && persona.source === "channel" && button(t("persona.reset_channel"), reset)),
      persona.versions.length > 0 && [h("h3.label", t("persona.versions")), persona.versions.map(version)]);
    if (!element.contains(document.activeElement)) editing.focus();
  }

  if (unsaved.read() && session.admin) edit(unsaved.read());
  else view();
}
