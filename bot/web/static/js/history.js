// The drawer of past decisions.

import { announce, call, get } from "./api.js";
import { button, debounced, dotted, fill, h } from "./dom.js";
import { dialog, field, outcomes, select } from "./forms.js";
import { session } from "./saved.js";
import { time } from "./text.js";
import { numbered, t } from "./words.js";

const PAGE = 25;
const CONFIRM_MS = 5000;
const VERDICTS = { APPROVE: ["承認", "blue"], REJECT: ["拒否", "red"], VETO: ["否決", "red"] };

export function historyRow({ seq, question, verdict, tally, state, criticality, createdAt }) {
  const [label, colour] = VERDICTS[verdict] ?? ["", state === "open" ? "amber" : "grey"];
  const result = verdict
    ? [`${label} ${verdict}`, tally && state === "decided" && ` ${tally.approve}:${tally.reject}`]
    : t(state === "open" ? "council.deliberating" : "council.no_verdict");
  return h("li", h("a", { href: `#/decision/${seq}`, "data-colour": colour },
    h("span.state", result),
    h("span.subject", question),
    h("span.quiet", dotted(numbered(seq), criticality === "critical" && t("history.critical"), time(createdAt)))));
}

function clearButton(cleared, news) {
  let armed = null;
  function disarm() {
    clearTimeout(armed);
    armed = null;
    element.textContent = t("panel.clear");
  }
  const element = button(t("panel.clear"), async () => {
    if (!armed) {
      armed = setTimeout(disarm, CONFIRM_MS);
      element.textContent = t("panel.clear_again");
      return;
    }
    disarm();
    news.textContent = await call("DELETE", "history").then(
      ({ count }) => t("panel.cleared", { count }),
      (refusal) => refusal.message,
    );
    cleared();
  }, "danger");
  return element;
}

function filterForm() {
  const any = ["", t("panel.any")];
  const verdicts = Object.entries(VERDICTS).map(([verdict, [label]]) => [verdict, `${label} ${verdict}`]);
  return h("form", { role: "search", onsubmit: (event) => event.preventDefault() },
    h("input", { type: "search", name: "search", placeholder: t("panel.search"), "aria-label": t("panel.search") }),
    h("details", h("summary", t("panel.filters")), h("div.filters",
      field(t("panel.verdict"), select("verdict", [any, ...verdicts])),
      field(t("vote.outcome"), select("outcome", [any, ...outcomes()])),
      field(t("panel.since"), h("input", { type: "date", name: "since" })),
      field(t("panel.until"), h("input", { type: "date", name: "until" })),
      field(t("form.label"), h("input", { type: "text", name: "label" })),
      h("label", h("input", { type: "checkbox", name: "asker", value: session.person }), t("panel.only_mine")))));
}

export function openHistory() {
  const rows = h("ul.rows");
  const end = h("div.end");
  const news = h("p.news", { role: "status" });
  const filters = filterForm();
  let latest = 0;

  async function load(before) {
    const turn = ++latest;
    const chosen = [...new FormData(filters)].filter(([, value]) => value);
    const query = new URLSearchParams([...chosen, ["limit", PAGE], ...(before ? [["before", before]] : [])]);
    try {
      const { summary, hasOlder } = await get(`history?${query}`);
      if (turn !== latest) return;
      const added = summary.map(historyRow);
      fill(rows, before && [...rows.children], added);
      if (before) added[0]?.firstChild.focus();
      fill(end,
        hasOlder && button(t("panel.older"), () => load(summary.at(-1).seq)),
        !rows.hasChildNodes() && h("p.quiet", t(chosen.length ? "panel.no_match" : "panel.no_decisions")));
    } catch (refusal) {
      fill(end, h("p.error", refusal.message));
    }
  }

  function cleared() {
    load();
    announce("changed");
  }

  filters.addEventListener("input", debounced(load, 200));
  const element = dialog("drawer", t("vote.history"), filters, h("div.scrolls", rows, end),
    session.admin && h("footer", news, clearButton(cleared, news)));
  rows.addEventListener("click", (event) => event.target.closest("a") && element.close());
  element.closedBy = "any";
  filters.elements.search.focus();
  load();
}
