// Forms whose text outlasts a reload, and the dialogs that hold them.

import { announce, post } from "./api.js";
import { button, h, toast } from "./dom.js";
import { draft } from "./saved.js";
import { t } from "./words.js";

export const field = (label, control, hint) =>
  h("label.field", h("span.label", label), control, hint && h("span.hint", hint));

export const textarea = (name, attributes = {}, text = "") =>
  h("textarea", { name, rows: 4, ...attributes }, text);

export const select = (name, pairs) =>
  h("select", { name }, pairs.map(([value, label]) => h("option", { value }, label)));

export const outcomes = () =>
  [["well", t("outcome.well")], ["mixed", t("outcome.mixed")], ["badly", t("outcome.badly")]];

/** Radio buttons, from [value, label] pairs. */
export const choices = (legend, name, pairs, chosen = pairs[0][0]) =>
  h("fieldset.choices", h("legend.label", legend), pairs.map(([value, label]) =>
    h("label", h("input", { type: "radio", name, value, checked: value === chosen }), label)));

/** `send` gets the values by name. If it throws, the form shows why and keeps them. */
export function form(name, send, ...children) {
  const kept = draft(name);
  const error = h("p.error", { role: "alert" });
  const element = h("form", children, error);
  const values = () => Object.fromEntries(new FormData(element));
  let sending = false;
  for (const [key, value] of Object.entries(kept.read() ?? {})) {
    if (element.elements[key]) element.elements[key].value = value;
  }
  element.addEventListener("input", () => kept.write(values()));
  element.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) element.requestSubmit();
  });
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (sending) return;
    element.ariaBusy = sending = true;
    error.textContent = "";
    try {
      await send(values());
      kept.forget();
    } catch (refusal) {
      error.textContent = refusal.message;
      error.scrollIntoView({ block: "nearest" });
    }
    element.ariaBusy = sending = false;
  });
  return element;
}

export function dialog(kind, title, ...children) {
  const element = h(`dialog.${kind}`, { "aria-label": title, onclose: () => element.remove() },
    h("header", h("h2", title), button(t("panel.close"), () => element.close())), children);
  document.body.append(element);
  element.showModal();
  return element;
}

function arrive(answer) {
  if (answer.seq) location.hash = `#/decision/${answer.seq}`;
  else announce("changed");
}

/** A dialog that posts its values to a path, and then shows the result. */
export function askFor(title, path, fields, body = (values) => values) {
  async function send(values) {
    const answer = await post(path, body(values));
    element.close();
    arrive(answer);
  }
  const submit = h("div.actions", h("button.primary", t("method.send")));
  const element = dialog("small", title, form(path, send, fields, submit));
  element.querySelector("textarea, [type=text]").focus();
}

/** A button that posts to a path, one press at a time. */
export function postButton(label, path, kind, body) {
  let sending = false;
  return button(label, async () => {
    if (sending) return;
    sending = true;
    await post(path, body).then(arrive, (refusal) => toast(refusal.message));
    sending = false;
  }, kind);
}
