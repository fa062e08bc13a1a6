// One decision, as it happens and afterwards.

import { follow } from "./api.js";
import { board, shields, stamp } from "./board.js";
import { columns, figures } from "./columns.js";
import { dotted, fill, h, region } from "./dom.js";
import { followUps, stoppedNotice } from "./follow-up.js";
import { modeSwitch } from "./modes.js";
import { pollSection } from "./poll.js";
import { line, linkedLine, person, prose, time } from "./text.js";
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
    h("h2", note.did),
    h("p", note.why),
    (note.outcome || note.turnedOut) && h("p",
      dotted(h("strong", t("vote.outcome")), note.turnedOut && t(`outcome.${note.turnedOut}`), note.outcome)),
    h("p.quiet", dotted(person(note.by), time(note.at)))));

export async function show(screen, signal, seq) {
  const heading = region("div", ({ id, createdAt, question, language }) => [
    h("p.label", dotted(id, time(createdAt))),
    h(question.length > LONG_QUESTION ? "h1.long" : "h1", { lang: language }, question),
  ]);
  const verdict = region("div.verdict", (each) => [stamp(each), h("p", each.meaning)]);
  verdict.role = "status";
  const advice = region("div.advice", (lines) => lines.map(prose));
  const stopped = region("div", (notice) => notice && stoppedNotice(seq, notice));
  const unread = region("div.unread", (lines) => lines.map((each) => h("p", "▲ ", line(each))));
  const poll = region("div", (state) => state && pollSection(seq, state));
  const actions = region("div.actions", (offered) => followUps(seq, offered));
  const about = region("div.about", (lines) => lines.map((each) => h("p", linkedLine(each))));
  const context = region("div", (text) =>
    text && h("details", h("summary", t("vote.context")), h("p.document", text)));
  const [why, notes] = [region("div.detail-only", whyThread), region("div", teamNotes)];
  const [whole, three, units, totals] = [board(), shields(), columns(signal), figures(signal)];
  const details = h("div.detail-only", units, totals);

  await follow(`panel/decisions/${seq}`, (decision) => {
    const { id, createdAt, question, language, can, options, looksBack } = decision;
    document.title = `${decision.verdict.word} · ${question.slice(0, 80)} · MAGI`;
    heading.show({ id, createdAt, question, language });
    verdict.show(decision.verdict);
    advice.lang = language;
    advice.show(decision.advice);
    stopped.show(decision.stopped && { ...decision.stopped, question });
    actions.show({ can, options, looksBack, last: decision.teamNotes.at(-1) });
    unread.show(decision.unread);
    poll.show(decision.poll);
    about.show(decision.about);
    context.show(decision.context);
    why.show(decision.why);
    notes.show(decision.teamNotes);
    three.show(decision.units);
    for (const part of [whole, units, totals]) part.show(decision);
    details.hidden = Boolean(decision.stopped) || decision.hidden;
    if (screen.hasChildNodes()) return;
    fill(screen,
      h("div.title", heading, modeSwitch(screen)),
      h("div.terminal-only", whole),
      h("div.beside.detail-only", h("div", verdict, advice), h("figure.wide-only", three)),
      unread, stopped, poll,
      details,
      actions,
      why, notes, context, about);
  }, signal);
}
