// One decision, as it happens and afterwards.

import { follow } from "./api.js";
import { board, shields, stamp } from "./board.js";
import { columns, figures } from "./columns.js";
import { dotted, fill, h, region } from "./dom.js";
import { followUps, stoppedNotice } from "./follow-up.js";
import { modeSwitch } from "./modes.js";
import { linkedLine, person, prose, time } from "./text.js";
import { t } from "./words.js";

const LONG_QUESTION = 160;

const whyThread = (questions) => questions.map(({ text, by, answers }) =>
  h("section.why",
    h("h2", text),
    h("p.quiet", person(by)),
    answers.length
      ? h("div.answers", answers.map((answer) => h("div",
        h("h3.label", answer.unit), prose(answer.text),
        answer.newFacts && h("p.hint", t("advice.new_facts")))))
      : h("p.lamp", { "data-colour": "amber" }, t("council.analyzing"))));

const teamNotes = (notes) => notes.toReversed().map((note) =>
  h("section.team-note",
    h("h2", t(note.wentAhead ? "vote.team_went_ahead" : "vote.team_held_back")),
    h("p", note.why),
    note.outcome && h("p", h("strong", t("vote.outcome")), " ", note.outcome),
    h("p.quiet", dotted(person(note.by), time(note.at)))));

export async function decisionScreen(screen, signal, seq) {
  const heading = region("div", ({ id, createdAt, question, language }) => [
    h("p.label", dotted(id, time(createdAt))),
    h(question.length > LONG_QUESTION ? "h1.long" : "h1", { lang: language }, question),
  ]);
  const verdict = region("div.verdict", (each) => [stamp(each), h("p", each.meaning)]);
  verdict.role = "status";
  const advice = region("div.advice", (lines) => lines.map(prose));
  const stopped = region("div", (notice) => notice && stoppedNotice(seq, notice));
  const actions = region("div.actions", (offered) => followUps(seq, offered));
  const about = region("div.about", (lines) => lines.map((each) => h("p", linkedLine(each))));
  const context = region("div", (text) =>
    text && h("details", h("summary", t("vote.context")), h("p.document", text)));
  const [why, notes] = [region("div", whyThread), region("div", teamNotes)];
  const [whole, three, units, totals] = [board(), shields(), columns(signal), figures(signal)];

  await follow(`panel/decisions/${seq}`, (decision) => {
    const { id, createdAt, question, language } = decision;
    document.title = `${decision.verdict.word} · ${question.slice(0, 80)} · MAGI`;
    heading.show({ id, createdAt, question, language });
    verdict.show(decision.verdict);
    advice.lang = language;
    advice.show(decision.advice);
    stopped.show(decision.stopped && { ...decision.stopped, question });
    actions.show({ can: decision.can, last: decision.teamNotes.at(-1) });
    about.show(decision.about);
    context.show(decision.context);
    why.show(decision.why);
    notes.show(decision.teamNotes);
    three.show(decision.units);
    for (const part of [whole, units, totals]) part.show(decision);
    units.hidden = totals.hidden = Boolean(decision.stopped);
    if (screen.hasChildNodes()) return;
    fill(screen,
      h("div.title", heading, modeSwitch(screen)),
      h("div.terminal-only", whole),
      h("div.beside.detail-only", h("div", verdict, advice), h("figure", three)),
      stopped,
      h("div.detail-only", units, totals),
      actions,
      h("div.detail-only", why),
      notes, context, about);
  }, signal);
}
