// The channel's track record, as charts. Every bar has its figure in words beside it.

import { follow } from "./api.js";
import { fill, h, region } from "./dom.js";
import { language, t } from "./words.js";

const VERDICTS = [
  { key: "approve", colour: "blue", name: () => "承認 APPROVE" },
  { key: "reject", colour: "red", name: () => "拒否 REJECT" },
  { key: "veto", colour: "amber", name: () => "否決 VETO" },
];
const OUTCOMES = [
  { key: "well", colour: "blue", name: () => t("outcome.well") },
  { key: "mixed", colour: "amber", name: () => t("outcome.mixed") },
  { key: "badly", colour: "red", name: () => t("outcome.badly") },
];

const total = (kinds, counts) => kinds.reduce((sum, { key }) => sum + counts[key], 0);
const inWords = (kinds, counts) => kinds.map(({ key, name }) => `${name()} ${counts[key]}`).join(", ");
const share = ({ count, of }) => (of ? `${count} / ${of}` : "—");
const chart = (code, ...content) => h("section.chart", h("h2", t(code)), content);

function segment(colour, size) {
  const element = h("span.segment", { "data-colour": colour });
  element.style.flexGrow = size;
  return element;
}

const stack = (kinds, counts) => kinds.map(({ key, colour }) => counts[key] > 0 && segment(colour, counts[key]));

const legend = (kinds, counts) => h("p.legend", kinds.map(({ key, colour, name }) =>
  h("span", segment(colour, 0), name(), " ", h("strong", counts[key]))));

const bar = (title, kinds, counts) =>
  h("div", h("h3.label", title), h("div.bar", stack(kinds, counts)), legend(kinds, counts));

function overTime({ overTime: periods, period }) {
  const most = Math.max(1, ...periods.map((each) => total(VERDICTS, each)));
  const format = { timeZone: "UTC", month: "short", [period === "week" ? "day" : "year"]: "numeric" };
  const start = (each) => new Date(each.start).toLocaleDateString(language, format);
  const column = (each) => {
    const said = `${start(each)}: ${inWords(VERDICTS, each)}`;
    const parts = h("div", stack(VERDICTS, each));
    parts.style.height = `${(85 * total(VERDICTS, each)) / most}%`;
    return h("div", { role: "img", "aria-label": said, title: said },
      periods.length <= 26 && h("span.quiet", total(VERDICTS, each) || ""), parts);
  };
  return h("div.over-time",
    h("div.periods", periods.map(column)),
    h("p.quiet", h("span", start(periods[0])), periods.length > 1 && h("span", start(periods.at(-1)))));
}

function duration(seconds) {
  const [unit, size] = [["day", 86_400], ["hour", 3600], ["minute", 60]]
    .find(([, length]) => seconds >= length) ?? ["second", 1];
  return (seconds / size).toLocaleString(language, { style: "unit", unit, maximumFractionDigits: 1 });
}

const unitRecord = ({ unit, loneDissents, advised, warned }) => h("section.chart",
  h("h2", unit),
  h("div",
    h("h3.label", t("panel.lone_dissents")),
    h("div.bar", segment("blue", loneDissents.count), segment("none", loneDissents.of - loneDissents.count)),
    h("p.legend", h("strong", share(loneDissents)))),
  bar(t("panel.when_heeded"), OUTCOMES, advised),
  bar(t("panel.when_overridden"), OUTCOMES, warned));

function charts(stats) {
  if (!stats.decisions && !stats.signOff.signedOff.of) return h("p.notice", t("panel.no_statistics"));
  const { signedOff, medianSeconds } = stats.signOff;
  const tiles = [
    ["panel.decisions", stats.decisions],
    ["panel.followed", share(stats.followed)],
    ["panel.polls_agreed", share(stats.pollsAgreed)],
    ["panel.signed_off", share(signedOff)],
    ["panel.sign_off_time", medianSeconds === null ? "—" : duration(medianSeconds)],
    ["panel.tokens", stats.tokens.toLocaleString(language)],
  ];
  return [
    h("dl.tiles", tiles.map(([code, value]) => h("div", h("dt.quiet", t(code)), h("dd", value)))),
    stats.stubDecisions > 0 && h("p.hint", t("panel.stub_decisions", { count: stats.stubDecisions })),
    h("div.charts",
      chart(stats.period === "week" ? "panel.by_week" : "panel.by_month",
        stats.overTime.length > 0 && overTime(stats), legend(VERDICTS, stats.verdicts)),
      chart("vote.outcome",
        stats.tooEarly && h("p.hint", t("panel.too_early")),
        bar(t("panel.when_followed"), OUTCOMES, stats.whenFollowed),
        bar(t("panel.when_not_followed"), OUTCOMES, stats.whenNotFollowed))),
    h("div.columns", stats.units.map(unitRecord)),
  ];
}

export async function show(screen, signal) {
  const body = region("div.statistics", charts);
  fill(screen, h("h1", t("panel.statistics")), body);
  await follow("stats", body.show, signal);
}
