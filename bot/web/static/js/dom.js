// Building elements. A child is a node or text, so nothing is ever read as HTML.

const present = (child) => child !== null && child !== undefined && child !== false && child !== "";
const nodes = (children) => children.flat(Infinity).filter(present);

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === "" || present(value)) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(rest));
  return element;
}

/** h("p.note", {lang: "ja"}, "text", child). The attributes are optional. */
export const h = (selector, ...rest) => build((tag) => document.createElement(tag), selector, rest);

export const svg = (selector, ...rest) =>
  build((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, rest);

export const fill = (element, ...children) => element.replaceChildren(...nodes(children));

export const button = (label, onclick, kind = "plain") =>
  h(`button.${kind}`, { type: "button", onclick }, label);

export const dotted = (...parts) => nodes(parts.map((part) => part && h("span", part)))
  .flatMap((part, index) => (index ? [" · ", part] : [part]));

/** An element with `show(data)`. It is redrawn only when the data differs, and keeps the focus. */
export function region(selector, draw) {
  const element = h(selector);
  let shown;
  element.show = (data) => {
    const json = JSON.stringify(data);
    if (json === shown) return;
    shown = json;
    const controls = () => [...element.querySelectorAll("a, button, summary")];
    const focused = controls().indexOf(document.activeElement);
    fill(element, draw(data));
    controls()[focused]?.focus({ preventScroll: true });
  };
  return element;
}

export function debounced(action, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

let toastTimer;

export function toast(text, seconds = 6) {
  const element = document.getElementById("toast");
  fill(element, h("p", text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(element), seconds * 1000);
}
