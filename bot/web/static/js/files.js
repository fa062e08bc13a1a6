// Picking, dropping and encoding files.

import { button, h } from "./dom.js";
import { t } from "./words.js";

const MOST_MEGABYTES = 10;

export async function encoded(files) {
  if (files.reduce((sum, file) => sum + file.size, 0) > MOST_MEGABYTES * 1e6) {
    throw new Error(t("panel.files_too_large", { limit: MOST_MEGABYTES }));
  }
  return Promise.all(files.map((file) => new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.split(";base64,")[1] ?? "" });
    reader.onerror = () => reject(new Error(t("panel.file_unreadable", { name: file.name })));
    reader.readAsDataURL(file);
  })));
}

export function filePicker(label, take, multiple) {
  const input = h("input", { type: "file", multiple, hidden: true });
  input.addEventListener("change", () => {
    if (input.files.length) take([...input.files]);
    input.value = "";
  });
  return [button(label, () => input.click()), input];
}

/** Take files that are dropped anywhere on the page, until the signal aborts. */
export function takeDrops(target, take, signal) {
  const on = (type, handle) => document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    target.classList.toggle("dropping", type === "dragover");
    handle?.([...event.dataTransfer.files]);
  }, { signal });
  on("dragover");
  on("dragleave");
  on("drop", take);
}
