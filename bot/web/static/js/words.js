// The page's sentences, which come from the same files as the chat's.

import { choice } from "./saved.js";

export const LANGUAGES = { en: "English", zh: "中文", ja: "日本語" };

export const language =
  [choice("language"), ...navigator.languages]
    .map((tag) => tag?.slice(0, 2))
    .find((tag) => tag in LANGUAGES) ?? "en";

let templates = {};

export async function loadWords() {
  templates = await (await fetch(`words/${language}`)).json();
  document.documentElement.lang = language;
}

/** A sentence as a list of parts, so that an argument can be an element. */
export function sentence(code, args = {}) {
  const template = (args.count === 1 && templates[`${code}_one`]) || templates[code];
  return template.split(/\{(\w+)\}/).map((part, index) => (index % 2 ? args[part] : part));
}

export const t = (code, args) => sentence(code, args).join("");

export const numbered = (seq) => `No.${String(seq).padStart(4, "0")}`;

export const moment = (iso) =>
  new Date(iso).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
