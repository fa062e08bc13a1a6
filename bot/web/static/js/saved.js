// What outlasts a reload: the reader's choices, and text that has not been sent.

const memory = new Map(); // where the browser refuses storage

function read(key) {
  if (memory.has(key)) return memory.get(key);
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function write(key, value) {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
    memory.delete(key);
  } catch {
    memory.set(key, value);
  }
}

export const choice = (name) => read(`magi.${name}`);
export const choose = (name, value) => write(`magi.${name}`, value);

/** Who is signed in, as the server describes them. */
export const session = {};

/** Unsent text is kept apart for each person and channel. */
export function draft(name) {
  const key = `magi.draft.${session.identity}.${name}`;
  return { read: () => read(key), write: (value) => write(key, value), forget: () => write(key, null) };
}

export const effectsOn = () =>
  choice("effects") !== false && !matchMedia("(prefers-reduced-motion: reduce)").matches;
