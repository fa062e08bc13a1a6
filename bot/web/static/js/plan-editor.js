// Writing or revising a plan, which is checked as it is typed.

import { get, post } from "./api.js";
import { button, debounced, fill, h } from "./dom.js";
import { encoded, filePicker, takeDrops } from "./files.js";
import { draft } from "./saved.js";
import { sheet } from "./sheet.js";
import { numbered, t } from "./words.js";

export async function show(screen, signal, seq) {
  const unsent = draft(`plan/${seq ?? "new"}`);
  const posted = seq && await get(`panel/plans/${seq}`);
  const fresh = () => ({
    text: posted?.text ?? "", kept: posted?.kept.map((each) => each.text) ?? [], revision: posted?.revision,
  });
  const state = unsent.read() ?? fresh();
  const verdict = h("p.checked", { role: "status" });
  const news = h("div.news", { role: "alert" });
  const aside = h("div.about");
  const { element, area, showProblems } = sheet((criterion) => {
    state.kept.push(criterion);
    edited();
  });
  const typed = () => ({ text: state.text, kept: state.kept });

  async function check() {
    const { text } = state;
    const { problems, setAside, canSuggest } = text.trim()
      ? await post("panel/check", typed()).catch((refusal) => ({ problems: [refusal], setAside: [] }))
      : { problems: [], setAside: [] };
    if (text !== state.text) return;
    const count = problems.length;
    verdict.dataset.colour = count ? "red" : "blue";
    verdict.textContent = text.trim() && (count ? t("panel.problems", { count }) : t("panel.no_problems"));
    suggesting.hidden = !canSuggest;
    showProblems(problems);
    fill(aside, setAside.map((each) => h("p", each)));
  }
  const checkSoon = debounced(check, 350);

  function edited() {
    state.text = area.value;
    unsent.write(state);
    checkSoon();
  }

  function replaceText(text, ...said) {
    const before = area.value;
    area.value = text;
    area.dispatchEvent(new Event("input"));
    fill(news, said, before.trim() && button(t("panel.undo"), () => replaceText(before)));
  }

  let working = false;
  const attempt = (work) => async (...args) => {
    if (working) return;
    working = true;
    fill(news);
    await work(...args).catch((refusal) => fill(news, h("p.error", refusal.message)));
    working = false;
  };

  const open = attempt(async (files) => {
    if (files.length > 1) throw new Error(t("panel.one_document"));
    const [file] = await encoded(files);
    const { text, unread } = await post("panel/upload/document", file);
    replaceText(text, unread && h("p", unread));
  });
  const useTemplate = attempt(async () => replaceText((await get("panel/template")).text));

  const suggesting = button(t("suggest.button"), attempt(async () => {
    fill(news, h("p", t("suggest.working")));
    area.readOnly = true;
    const { text, count, remarks } = await post("panel/suggest", typed()).finally(() => (area.readOnly = false));
    replaceText(text, [t("suggest.suggested", { count }), ...remarks].map((each) => h("p", each)));
  }));
  suggesting.hidden = true;

  const send = attempt(async () => {
    const latest = seq && await get(`panel/plans/${seq}`);
    if (latest && latest.revision !== state.revision) {
      state.revision = latest.revision;
      return fill(news, h("p.error", t("panel.plan_overtaken", { number: latest.revision })),
        h("a", { href: `#/plan/${seq}`, target: "_blank" }, t("method.their_changes")));
    }
    const answer = await post(seq ? `panel/plans/${seq}/${state.revision}/revise` : "panel/plans", typed());
    unsent.forget();
    location.hash = `#/plan/${answer.seq}`;
  });

  area.value = state.text;
  area.addEventListener("input", edited);
  takeDrops(element, open, signal);
  fill(screen,
    h("div.title", h("h1", seq ? `${t("method.revise")} · ${numbered(seq)}` : t("method.new_plan"))),
    h("div.toolbar",
      h("div.actions",
        button(t("method.post"), send, "primary"),
        suggesting,
        filePicker(t("panel.open_document"), open),
        seq
          ? button(t("panel.start_again"), () => replaceText(Object.assign(state, fresh()).text))
          : button(t("panel.template"), useTemplate),
        verdict),
      news),
    element, aside);
  showProblems([]);
  await check();
}
