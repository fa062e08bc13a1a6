// What a person can do about a decision.

import { button, h } from "./dom.js";
import { askFor, choices, field, outcomes, postButton, textarea } from "./forms.js";
import { askTeam } from "./poll.js";
import { session } from "./saved.js";
import { list } from "./text.js";
import { numbered, t } from "./words.js";

const text = (label, value) => field(label, textarea("text", { required: true }, value));

function askWhy(seq) {
  const units = [["", t("why.all")], ...session.units.map(({ unit }) => [unit, unit])];
  askFor(t("advice.ask_why"), `panel/decisions/${seq}/why`,
    [text(t("why.question")), choices(t("why.unit"), "unit", units)],
    (values) => ({ ...values, unit: values.unit || null }));
}

function appeal(seq) {
  const tiers = [["false", t("form.tier_automatic")], ["true", t("council.tier_critical")]];
  askFor(t("form.appeal_title", { number: numbered(seq) }), `panel/decisions/${seq}/appeal`,
    [text(t("form.change")), choices(t("form.tier"), "critical", tiers)]);
}

function record(seq, { last, options, looksBack }) {
  const ways = options.length
    ? [...options.map((option, index) => [String(index), option]), ["no", t("outcome.no_option")]]
    : [["yes", t("form.went_ahead_yes")], ["no", t("form.went_ahead_no")]];
  const before = last?.option ? String(options.indexOf(last.option)) : last?.wentAhead === false ? "no" : undefined;
  const fields = [
    choices(t(options.length ? "outcome.which_option" : "form.went_ahead"), "taken", ways, before),
    text(t("form.why"), last?.why),
    field(t("vote.outcome"), textarea("outcome", { rows: 2 }, last?.outcome), t("form.outcome_hint")),
    choices(t("outcome.in_a_word"), "turnedOut", [["", t("outcome.not_yet")], ...outcomes()], last?.turnedOut ?? ""),
    looksBack && field(t("outcome.look_back"),
      h("input", { type: "date", name: "lookBack", value: last?.lookBack }), t("outcome.look_back_hint")),
  ];
  askFor(t("vote.record"), `panel/decisions/${seq}/record`, fields, ({ taken, turnedOut, ...rest }) => ({
    ...rest,
    wentAhead: taken !== "no",
    option: /^\d/.test(taken) ? Number(taken) : null,
    turnedOut: turnedOut || null,
  }));
}

export const followUps = (seq, { can, ...recorded }) => [
  can.retry && postButton(t("vote.retry"), `panel/decisions/${seq}/retry`, "primary"),
  can.why && button(t("advice.ask_why"), () => askWhy(seq)),
  can.appeal && button(t("vote.appeal"), () => appeal(seq)),
  can.record && button(t("vote.record"), () => record(seq, recorded)),
  can.poll && button(t("poll.ask_team"), () => askTeam(seq)),
  h("a.button", { href: "#/" }, t("panel.new_question")),
];

/** The clerk has stopped a question that yes or no cannot answer. */
export function stoppedNotice(seq, { doubt, suggestions, options, question }) {
  const path = `panel/decisions/${seq}`;
  const reword = () => askFor(t("vote.reword"), `${path}/reword`, text(t("form.question"), question));
  return h("section.notice",
    h("p", doubt),
    options.length > 0 && list(options),
    h("div.actions",
      options.length > 0 && postButton(t("choice.choose"), `${path}/choose`, "primary"),
      suggestions.map((each, index) => postButton(each, `${path}/suggestion`, "plain", { index })),
      button(t("vote.reword"), reword),
      postButton(t("vote.anyway"), `${path}/insist`, "plain")));
}
