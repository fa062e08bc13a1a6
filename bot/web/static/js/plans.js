// The channel's plans.

import { follow, get } from "./api.js";
import { button, dotted, fill, h, region, toast } from "./dom.js";
import { time } from "./text.js";
import { numbered, t } from "./words.js";

export const STATE_COLOURS = {
  awaiting: "amber",
  approved: "blue",
  done: "blue",
  changes_requested: "red",
  withdrawn: "grey",
};

const row = (plan) =>
  h("li", h("a", { href: `#/plan/${plan.seq}`, "data-colour": STATE_COLOURS[plan.state] },
    h("span.state", plan.waitsForYou ? t("review.waiting_for_you") : plan.stateWord),
    h("span.subject", { lang: plan.language }, plan.goal),
    h("span.quiet",
      dotted(numbered(plan.seq), t("method.revision", { number: plan.revision }), time(plan.createdAt)))));

function page({ plans, more }, offset = 0) {
  const next = offset + plans.length;
  const older = more && button(t("panel.older"), () => get(`panel/plans?offset=${next}`).then(
    (found) => older.replaceWith(page(found, next)),
    (refusal) => toast(refusal.message),
  ));
  return h("div", next ? h("ul.rows", plans.map(row)) : h("p.notice", t("panel.no_plans")), older);
}

export async function show(screen, signal) {
  const listing = region("div", page);
  fill(screen,
    h("div.title", h("h1", t("panel.plans")), h("a.button.primary", { href: "#/plan/new" }, t("method.new_plan"))),
    listing);
  await follow("panel/plans", listing.show, signal);
}
