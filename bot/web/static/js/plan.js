// A posted plan: where its sign-off stands, the council's findings, and its revisions.

import { follow, get } from "./api.js";
import { stamp } from "./board.js";
import { columns } from "./columns.js";
import { button, dotted, fill, h, region } from "./dom.js";
import { askFor, field, postButton, textarea } from "./forms.js";
import { planDocument } from "./plan-document.js";
import { STATE_COLOURS } from "./plans.js";
import { line, list, person, prose, time } from "./text.js";
import { sentence, t } from "./words.js";

const CONFIDENCE = { high: "panel.high", medium: "panel.medium", low: "panel.low" };

const pick = (view, ...names) => Object.fromEntries(names.map((name) => [name, view[name]]));

const heading = ({ id, revision, goal, language, writer, via, irreversibleWords, plan }) => [
  h("p.label", dotted(id, t("method.revision", { number: revision }))),
  h("h1.long", { lang: language }, goal),
  h("p.quiet", dotted(
    sentence("method.written_by", { person: via ? h("code", via) : person(writer) }),
    irreversibleWords.length
      ? t("review.not_reversible", { words: irreversibleWords.join(", ") })
      : t(plan.reversible ? "method.reversible" : "method.irreversible"),
    t("method.confidence", { level: t(CONFIDENCE[plan.confidence]) }))),
];

function signOff({ seq, revision, state, stateWord, standing, youObject, cannotApprove, cannotObject }) {
  const path = `panel/plans/${seq}/${revision}`;
  const approve = () => askFor(t("method.approve"), `${path}/approve`, field(t("review.note"), textarea("text")));
  const object = () => askFor(t("method.request_changes"), `${path}/object`,
    field(t("method.what_to_change"), textarea("text", { required: true })));
  return [
    stamp({ word: stateWord, colour: STATE_COLOURS[state] }),
    standing.map((each) => h("p", line(each))),
    h("div.actions",
      !cannotApprove && button(t("method.approve"), approve, "primary"),
      !cannotObject && button(t("method.request_changes"), object),
      youObject && postButton(t("review.lift"), `${path}/lift`, "plain"),
      state !== "withdrawn" && h("a.button", { href: `#/plan/${seq}/revise` }, t("method.revise"))),
    cannotApprove && h("p.hint", cannotApprove),
  ];
}

const findings = ({ seq, revision, unreviewed, canReview, verdict, advice, fixes, reviewSeq }) => [
  h("h2.label", t("method.review")),
  verdict
    ? h("div.verdict", stamp(verdict), h("p", verdict.meaning))
    : h("p", unreviewed ?? t("method.not_reviewed")),
  advice?.map(prose),
  fixes.length > 0 && list(fixes.map((each) => [h("code", each.task), " ", t("advice.fix", each)])),
  h("div.actions",
    canReview && postButton(t("method.ask_review"), `panel/plans/${seq}/${revision}/review`, "plain"),
    reviewSeq && h("a", { href: `#/decision/${reviewSeq}` }, t("method.reasons"))),
];

function revisionChanges(seq, number, open) {
  const body = h("div");
  const diffLine = (text) => text.startsWith("@@")
    ? h("div.quiet", "⋯")
    : h({ "+": "ins", "-": "del" }[text[0]] ?? "div", text);
  const ontoggle = () => get(`panel/plans/${seq}/${number}/changes`).then(
    ({ writer, createdAt, changes, diff }) => fill(body,
      h("p.quiet", dotted(person(writer), time(createdAt))), list(changes), h("div.diff", diff.map(diffLine))),
    (refusal) => fill(body, h("p.error", refusal.message)),
  );
  return h("details", { ontoggle, open }, h("summary", t("panel.changes_in", { number })), body);
}

const revisions = ({ seq, revision }) => revision > 1 && h("section",
  h("h2", t("method.revisions")),
  Array.from({ length: revision - 1 }, (_, back) => revisionChanges(seq, revision - back, back === 0)));

const signOffLog = (signOffs) => signOffs.length > 0 && h("section",
  h("h2", t("panel.sign_offs")),
  signOffs.toReversed().map(({ approves, person: id, revision, reason, at, lifted }) =>
    h("article.task-card", { "data-colour": approves ? "blue" : "red" },
      h("p", dotted(h("strong", t(approves ? "panel.approved" : "method.changes_requested")),
        person(id), t("method.revision", { number: revision }), time(at))),
      reason && h("p.document", reason),
      lifted && h("p.quiet", dotted(sentence("panel.lifted_by", { person: person(lifted.by) }), lifted.reason)))));

export async function show(screen, signal, seq) {
  const top = region("div", heading);
  const standing = region("section.sign-off", signOff);
  const council = region("section.findings", findings);
  const body = region("div.plan", planDocument);
  const changes = region("div.plan", revisions);
  const log = region("div.plan", signOffLog);
  const units = columns(signal);
  fill(screen, h("div.title", top), h("div.standing", standing, council), units, changes, body, log);
  screen.hidden = true;

  await follow(`panel/plans/${seq}`, (view) => {
    const { review } = view;
    const opinions = review?.units.map((unit) => unit.opinion).filter(Boolean) ?? [];
    const fixes = opinions.flatMap((opinion) => opinion.fixes);
    const worries = [...opinions.flatMap((opinion) => opinion.worries), ...fixes.map((fix) => fix.task)];
    document.title = `${view.id} · MAGI`;
    top.show(pick(view, "id", "revision", "goal", "language", "writer", "via", "irreversibleWords", "plan"));
    standing.show(pick(view, "seq", "revision", "state", "stateWord", "standing", "youObject",
      "cannotApprove", "cannotObject"));
    council.show({
      ...pick(view, "seq", "revision", "unreviewed", "canReview"),
      verdict: review?.verdict, advice: review?.advice, reviewSeq: review?.seq, fixes,
    });
    units.hidden = !view.busy;
    if (view.busy) units.show(review);
    body.show({ ...pick(view, "plan", "owners", "progress", "kept"), fixes, worries });
    changes.show(pick(view, "seq", "revision"));
    log.show(view.signOffs);
    screen.hidden = false;
  }, signal);
}
