// Signing in, the frame around every screen, and the address of each.

import { announce, call, get, news, post } from "./api.js";
import { button, dotted, fill, h, toast } from "./dom.js";
import { openHistory } from "./history.js";
import { stayConnected } from "./live.js";
import { choice, choose, effectsOn, session } from "./saved.js";
import { person } from "./text.js";
import { language, LANGUAGES, loadWords, t } from "./words.js";

/** Each has its address, its tab, and a module whose `show` takes an element, a signal and the number. */
const SCREENS = [
  [/^#\/decision\/(\d+)$/, "#/", "./decision.js"],
  [/^#\/plans$/, "#/plans", "./plans.js"],
  [/^#\/plan\/(?:new|(\d+)\/revise)$/, "#/plans", "./plan-editor.js"],
  [/^#\/plan\/(\d+)$/, "#/plans", "./plan.js"],
  [/^#\/statistics$/, "#/statistics", "./stats.js"],
  [/(?:)/, "#/", "./ask.js"],
];

const main = document.getElementById("screen");
const top = document.getElementById("top");
const bottom = document.getElementById("bottom");
const signInLink = () => location.hash.match(/^#\/sign-in\/(.*)/)?.[1];
let showing = new AbortController();

function leaveScreen() {
  showing.abort();
  showing = new AbortController();
  for (const open of document.querySelectorAll("dialog")) open.close();
}

async function showScreen() {
  leaveScreen();
  const { signal } = showing;
  const [address, tab, module] = SCREENS.find(([pattern]) => pattern.test(location.hash));
  for (const link of top.querySelectorAll("nav a")) link.ariaCurrent = link.hash === tab ? "page" : null;
  const element = h("div.screen");
  document.title = "MAGI";
  fill(main, element);
  try {
    const [, number] = location.hash.match(address);
    await (await import(module)).show(element, signal, number);
  } catch (error) {
    if (!signal.aborted) message(error.message, h("a.button", { href: tab }, t("persona.back")));
    if (error.status === undefined) throw error;
  }
}

function message(text, ...more) {
  fill(main, h("div.message", h("img", { src: "static/icon.svg", alt: "" }), h("h1", text), more));
}

function shutOut(reason, ...more) {
  leaveScreen();
  session.identity = null;
  announce("changed");
  fill(top);
  fill(bottom, h("span"), languageMenu());
  message(reason, h("p", t("panel.how_to_sign_in")), more);
}

function languageMenu() {
  const onchange = (event) => {
    choose("language", event.target.value);
    location.reload();
  };
  return h("select", { "aria-label": t("panel.language"), onchange },
    Object.entries(LANGUAGES).map(([value, name]) =>
      h("option", { value, lang: value, selected: value === language }, name)));
}

function effectsSwitch() {
  const apply = () => document.body.classList.toggle("effects", effectsOn());
  const onchange = (event) => {
    choose("effects", event.target.checked);
    apply();
  };
  apply();
  const checked = choice("effects") !== false;
  return h("label", h("input", { type: "checkbox", checked, onchange }), t("panel.effects"));
}

async function signOut() {
  await call("DELETE", "session").then(
    () => shutOut(t("panel.signed_out")),
    (refusal) => toast(refusal.message),
  );
}

function drawFrame() {
  const { platform, channel } = session.scope;
  fill(top,
    h("a.brand", { href: "#/" }, h("img", { src: "static/icon.svg", alt: "" }), "MAGI SYSTEM"),
    h("nav",
      h("a", { href: "#/" }, t("panel.council")),
      h("a", { href: "#/plans" }, t("panel.plans")),
      h("a", { href: "#/statistics" }, t("panel.statistics")),
      button(t("vote.history"), openHistory, "tab")));
  fill(bottom,
    h("span", dotted(person(session.person), platform, platform !== channel && channel)),
    effectsSwitch(), languageMenu(), button(t("panel.sign_out"), signOut));
}

async function start() {
  const link = signInLink();
  if (link !== undefined) history.replaceState(null, "", "#/");
  await loadWords();
  addEventListener("hashchange", () => {
    if (signInLink() !== undefined || !session.identity) return location.reload();
    showScreen();
    scrollTo(0, 0);
    if (!main.contains(document.activeElement)) main.focus({ preventScroll: true });
  });
  const refusal = link !== undefined && await post("session", { link }).then(() => null, (e) => e.message);
  const found = await get("session").catch((error) => ({ refusal: error.message }));
  const stayIn = found.identity && button(t("panel.stay_signed_in"), () => location.reload(), "primary");
  if (refusal || found.refusal) return shutOut(refusal || found.refusal, stayIn);
  Object.assign(session, found);
  news.addEventListener("signed-out", (event) => shutOut(event.detail));
  drawFrame();
  showScreen();
  stayConnected();
  // The other screens too, before the connection can be lost.
  setTimeout(() => SCREENS.forEach(([, , module]) => import(module)), 1000);
}

start();
