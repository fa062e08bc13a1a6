// The team's own vote on a decision.

import { button, dotted, h } from "./dom.js";
import { askFor, choices, field, postButton, textarea } from "./forms.js";
import { session } from "./saved.js";
import { line, list, person } from "./text.js";
import { t } from "./words.js";

export const pollFields = (optional) => [
  choices(t("poll.title"), "poll", [
    ...(optional ? [["", t("poll.form_none")]] : []),
    ["named", t("poll.form_named")],
    ["anonymous", t("poll.form_anonymous")],
  ]),
  field(t("poll.form_until"), h("input", { type: "text", name: "until" }), t("poll.form_until_hint")),
];

export const pollTerms = ({ poll, until }) => (poll ? { until, anonymous: poll === "anonymous" } : null);

export const askTeam = (seq) =>
  askFor(t("poll.ask_team"), `panel/decisions/${seq}/poll`, pollFields(false), pollTerms);

function ballot(path, { answers, ownReason, openedBy }) {
  const reasonLabel = t(ownReason ? "poll.edit_reason" : "poll.add_reason");
  const giveReason = () => askFor(reasonLabel, `${path}/reason`, field(t("form.why"), textarea("text", {}, ownReason)));
  const answer = ({ word, own }, index) => {
    const element = postButton(own ? `✓ ${word}` : word, `${path}/vote`, "plain", { index });
    element.ariaPressed = own;
    return element;
  };
  return [
    h("div.actions",
      answers.map(answer),
      ownReason !== null && button(reasonLabel, giveReason, "link"),
      (session.admin || openedBy === session.person) && postButton(t("poll.close"), `${path}/close`, "link")),
    ownReason && h("p.quiet", ownReason),
  ];
}

const sides = (answers) => h("div.answers", answers.map(({ word, votes }) => h("div",
  h("h3", `${word} · ${votes.length}`),
  list(votes.filter(({ by, reason }) => by || reason).map(({ by, reason }) => dotted(by && person(by), reason))))));

export const pollSection = (seq, poll) => h("section.notice",
  h("h2.label", t("poll.title")),
  poll.lines.map((each) => h("p", line(each))),
  poll.open ? ballot(`panel/decisions/${seq}/poll`, poll) : sides(poll.answers));
