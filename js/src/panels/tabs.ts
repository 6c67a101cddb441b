import { div, fill, h } from "../dom.ts";
import { effect, type Signal } from "../model/signal.ts";
import { newId } from "../model/store.ts";
import type { Context } from "./context.ts";

export type Panels = Record<string, (context: Context) => HTMLElement>;

/** Only the open tab's panel exists, so the others cost nothing. */
export function tabs(context: Context, label: string, open: Signal<string>, panels: Panels) {
  const names = Object.keys(panels), id = `mds-${newId()}`;
  const body = h("div", { class: "mds-panel", role: "tabpanel", id });
  const buttons = names.map((name) =>
    h("button", {
      type: "button",
      role: "tab",
      "aria-controls": id,
      onclick: () => open.value = name,
    }, name)
  );
  const onkeydown = (event: KeyboardEvent) => {
    const step = event.key === "ArrowRight" ? 1 : event.key === "ArrowLeft" ? names.length - 1 : 0;
    if (!step) return;
    const next = (names.indexOf(open.value) + step) % names.length;
    open.value = names[next];
    buttons[next].focus();
  };

  let visit = new AbortController();
  context.life.addEventListener("abort", () => visit.abort());
  effect(context.life, [open], () => {
    visit.abort();
    visit = new AbortController();
    buttons.forEach((button, at) => {
      button.ariaSelected = String(names[at] === open.value);
      button.tabIndex = names[at] === open.value ? 0 : -1;
    });
    body.ariaLabel = open.value;
    fill(body, panels[open.value]({ ...context, life: visit.signal }));
    body.scrollTop = 0;
  });
  return div(
    "tabs",
    h("div", { role: "tablist", "aria-label": label, onkeydown }, ...buttons),
    body,
  );
}
