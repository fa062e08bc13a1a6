// Calling the server.

import { toast } from "./dom.js";
import { session } from "./saved.js";
import { language, t } from "./words.js";

/** Fires "changed", "partial" with what a unit is writing, and "signed-out". */
export const news = new EventTarget();
export const announce = (name, detail) => news.dispatchEvent(new CustomEvent(name, { detail }));

class Refused extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
    this.passing = status === 0 || status >= 500;
  }
}

export async function call(method, path, body) {
  const headers = { "Content-Type": "application/json", "Magi-Language": language };
  if (session.identity) headers["Magi-Identity"] = session.identity;
  const response = await fetch(`api/${path}`, {
    method,
    headers,
    body: body && JSON.stringify(body),
    cache: "no-store",
  }).catch(() => null);
  if (response?.status === 204) return {};
  const answer = await response?.json().catch(() => null);
  if (!answer) throw new Refused(t("panel.unreachable"), response?.ok ? 0 : (response?.status ?? 0));
  if (response.status === 401 && session.identity) announce("signed-out", answer.error);
  if (!response.ok) throw new Refused(answer.error, response.status);
  if (answer.masked) toast(t("panel.masked"), 30);
  return answer;
}

export const get = (path) => call("GET", path);
export const post = (path, body) => call("POST", path, body);

/** Resolves after the time, or sooner when something has changed. */
export function nextChange(milliseconds) {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      news.removeEventListener("changed", end);
      resolve();
    };
    const timer = setTimeout(end, milliseconds);
    news.addEventListener("changed", end);
  });
}

/** Keep showing what is at a path until the signal aborts. Rejects if the server refuses it. */
export async function follow(path, show, signal) {
  let busy = true;
  for (let first = true; !signal.aborted; first = false) {
    const changed = nextChange(busy ? 1500 : 8000); // begun first, so that no change is missed
    try {
      if (first || !document.hidden) {
        const data = await get(path);
        busy = data.busy;
        if (!signal.aborted) show(data);
      }
    } catch (error) {
      if (!error.passing) throw error;
    }
    await changed;
  }
}
