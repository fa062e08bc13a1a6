// A posted plan, to read from top to bottom.

import { dotted, h } from "./dom.js";
import { graph, STATUSES } from "./graph.js";
import { list, person } from "./text.js";
import { t } from "./words.js";

const section = (code, ...content) => h("section", h("h2", t(code)), content);
const text = (code, value) => value && section(code, h("p.document", value));
const items = (code, values) => values?.length > 0 && section(code, list(values));
const entry = (code, value) => value?.length > 0 && [h("dt", t(code)), h("dd", value)];

function taskCard(task, { owners, progress, kept, fixes }) {
  const { mark, colour, code } = STATUSES[task.status];
  const keeper = kept.find((each) => each.text === task.doneWhen);
  return h("article.task-card", { "data-colour": colour, tabindex: -1 },
    h("h3", h("code", task.id), " ", task.title),
    h("p.quiet", dotted(`${mark} ${t(code)}`,
      owners[task.id]?.length ? owners[task.id].map((id) => [person(id), " "]) : task.owner,
      task.due && t("review.due", { date: task.due }))),
    task.details && h("p.document", task.details),
    task.steps && list(task.steps.map((step) => `${step.done ? "☑" : "☐"} ${step.title}`)),
    h("dl",
      entry("panel.after", task.dependsOn.join(", ")),
      entry("panel.done_when", task.doneWhen),
      entry("panel.kept_by", keeper && [person(keeper.by)]),
      entry("panel.could_fail", task.assumeReasons.map((each) => h("p", each))),
      entry("panel.artifacts", task.artifacts.join(", ")),
      entry("advice.evidence", progress[task.id]?.evidence),
      entry("advice.fixes", fixes.filter((each) => each.task === task.id)
        .map((each) => h("p", `▲ ${t("advice.fix", each)}`)))));
}

const option = ({ name, pros, cons }, chosen) =>
  h("article.option", { "data-colour": name === chosen ? "blue" : "idle" },
    h("h3", name, name === chosen && h("span.state", ` ✓ ${t("method.choice")}`)),
    h("dl", entry("panel.pros", pros), entry("panel.cons", cons)));

export function planDocument(view) {
  const { plan, worries } = view;
  const { options, chosen, reason } = plan.alternatives;
  const cards = new Map(plan.tasks.map((task) => [task, taskCard(task, view)]));
  const kinds = { hard: t("panel.hard"), soft: t("panel.soft") };
  return [
    section("method.tasks",
      graph(plan.tasks, new Set(worries), (task) => cards.get(task).focus()), [...cards.values()]),
    text("panel.background", plan.background),
    items("panel.non_goals", plan.goal.nonGoals),
    items("method.field_constraints",
      plan.constraints.map((each) => [h("strong", kinds[each.kind]), " ", each.text])),
    section("method.field_options",
      h("div.options", options.map((each) => option(each, chosen))), h("p.document", reason)),
    items("panel.verification", plan.verification.map(({ task, check, expected }) =>
      [task !== "*" && h("code", task), ` ${check} → ${expected}`])),
    text("panel.rollback", plan.rollback),
    items("council.risks", plan.risks),
    items("panel.open_questions", plan.openQuestions),
    text("panel.notes", plan.notes),
  ];
}
