// The switch between detail mode and terminal mode.

import { button, h } from "./dom.js";
import { choice, choose } from "./saved.js";
import { t } from "./words.js";

/** It sets `data-mode` on the screen, whose styles hide the other mode's parts. */
export function modeSwitch(screen) {
  const buttons = {
    detail: button(t("panel.detail_mode"), () => set("detail")),
    terminal: button(t("panel.terminal_mode"), () => set("terminal")),
  };
  function set(mode) {
    choose("mode", (screen.dataset.mode = mode));
    for (const [name, element] of Object.entries(buttons)) element.ariaPressed = name === mode;
  }
  set(choice("mode") ?? "detail");
  return h("div.modes", { role: "group", "aria-label": t("panel.mode") }, Object.values(buttons));
}
