// The event stream, and the strip that tells of a lost connection or a model that is not ready.

import { announce, get, nextChange } from "./api.js";
import { debounced, h, region } from "./dom.js";
import { session } from "./saved.js";
import { t } from "./words.js";

const SLOW_MS = 3000;

const changed = debounced(() => announce("changed"), 40);
let stream = null;

function connect() {
  if (stream && stream.readyState !== EventSource.CLOSED) return;
  stream = new EventSource("api/events?partial=true");
  stream.onopen = () => {
    stream.addEventListener("error", changed, { once: true });
    changed();
  };
  stream.onmessage = ({ data }) => {
    const frame = JSON.parse(data);
    if (frame.partial) announce("partial", frame);
    else changed();
  };
}

function strip({ lost, slow, doing, fraction }) {
  if (lost) return h("p.lost", t("panel.connection_lost"));
  if (slow) return h("p", t("panel.slow"));
  if (!doing) return null;
  const percent = fraction === null ? null : Math.floor(fraction * 100);
  return h("p",
    h("span", doing, percent !== null && ` ${percent}%`),
    h("progress", { max: 100, value: percent, "aria-label": doing }),
    h("span.quiet", t("panel.model_wait")));
}

export async function stayConnected() {
  const status = region("div", strip);
  document.getElementById("status").append(status);
  // A browser allows a server only six connections, so a hidden tab gives its stream up.
  document.addEventListener("visibilitychange", () => (document.hidden ? stream?.close() : changed()));
  let state = {};
  while (session.identity) {
    const next = nextChange(state.lost || state.doing ? 1000 : 4000);
    if (!document.hidden) {
      const patience = setTimeout(() => state.lost || status.show({ slow: true }), SLOW_MS);
      state = await get("panel/model").catch(() => ({ lost: true }));
      clearTimeout(patience);
      if (!state.lost && !document.hidden) connect();
      status.show(state);
    }
    await next;
  }
  stream?.close();
  status.remove();
}
