// Showing spans that the server has worded, and people's names.

import { get } from "./api.js";
import { h } from "./dom.js";
import { session } from "./saved.js";
import { moment, t } from "./words.js";

const names = new Map();

export function person(id) {
  const element = h("span.person", id || t("panel.the_terminal"));
  if (id && session.scope.platform !== "terminal") {
    if (!names.has(id)) {
      names.set(id, get(`panel/names?ids=${encodeURIComponent(id)}`).catch(() => ({})));
    }
    names.get(id).then((found) => (element.textContent = found[id] ?? id));
  }
  return element;
}

export const time = (iso) => h("time", { datetime: iso }, moment(iso));

const SPANS = {
  strong: (text) => h("strong", text),
  code: (text) => h("code", text),
  person,
  mention: person,
  time,
};

const span = ([kind, text], plain = (same) => same) => (SPANS[kind] ?? plain)(text);

export const line = (spans) => spans.map((each) => span(each));

/** A line in which each decision's number leads to that decision. */
export const linkedLine = (spans) =>
  spans.map((each) =>
    span(each, (text) =>
      text.split(/(?<!PLAN )(No\.\d{4,9})/).map((part, index) =>
        index % 2 ? h("a", { href: `#/decision/${Number(part.slice(3))}` }, part) : part)));

/** Spans that hold line breaks and list markers, as paragraphs. */
export function prose(spans) {
  const rows = [[]];
  for (const [kind, text] of spans) {
    text.split("\n").forEach((part, index) => {
      if (index) rows.push([]);
      if (part) rows.at(-1).push([kind, part]);
    });
  }
  return rows.filter((row) => row.length).map((row) => {
    const start = row.map(([, text]) => text).join("").match(/^( *)(•|\d+\.) /);
    if (!start) return h("p", line(row));
    let skipped = 0;
    const rest = row.map(([kind, text]) => {
      const cut = Math.min(text.length, start[0].length - skipped);
      skipped += cut;
      return [kind, text.slice(cut)];
    });
    return h(start[1] ? "p.item.inner" : "p.item", h("span.marker", start[2]), h("span", line(rest)));
  });
}

export const list = (items, tag = "ul") => h(tag, items.map((item) => h("li", item)));
