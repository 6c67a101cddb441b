/** Buttons, menus and sliders, each with an accessible name. */

import { div, fill, h, hint, svg } from "./dom.ts";
import { effect, type Signal } from "./model/signal.ts";
import { newId } from "./model/store.ts";

const ICONS = {
  run: "M5 3l8 5-8 5z",
  pause: "M5.5 3v10M10.5 3v10",
  step: "M4 3l6 5-6 5zM12.5 3v10",
  reset: "M3 3v3.5h3.5M3.3 6.3A5 5 0 1 1 3.2 9.5",
  box: "M2.5 5V2.5H5M7 2.5h2M11 2.5h2.5V5M13.5 7v2M13.5 11v2.5H11M9 13.5H7M5 13.5H2.5V11M2.5 9V7",
  lasso: "M5 10.5C1 9 1.5 3 8 3s7 7 0 7.8c-2 .2-3.5-1.5-3.5 0S6 13 4 14",
  pan: "M8 2v12M2 8h12M6 4l2-2 2 2M6 12l2 2 2-2M4 6L2 8l2 2M12 6l2 2-2 2",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  rotate: "M13 3v3.5H9.5M12.7 6.3A5 5 0 1 0 12.8 9.5",
  flip: "M8 2v12M5.5 4.5v7H2zM10.5 4.5v7H14z",
  close: "M4 4l8 8M12 4l-8 8",
  up: "M4 10l4-4 4 4",
  down: "M4 6l4 4 4-4",
};
export type Icon = keyof typeof ICONS;

export function icon(name: Icon): SVGElement {
  const attributes = { class: "mds-icon", viewBox: "0 0 16 16", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

export function button(text: string, onclick: () => unknown, title?: string): HTMLButtonElement {
  return h("button", { type: "button", class: "mds-button", title, onclick }, text);
}

/** For an action that puts something else in the button's place, which a double click would hit. */
export function singleButton(text: string, onclick: () => unknown): HTMLButtonElement {
  const once = (event: MouseEvent) => event.detail < 2 && onclick();
  return h("button", { type: "button", class: "mds-button", onclick: once }, text);
}

export function iconButton(name: Icon, label: string, onclick: () => unknown, title = label) {
  const attributes = { type: "button", class: "mds-tool", "aria-label": label, title, onclick };
  return h("button", attributes, icon(name));
}

/** Buttons of which one is pressed. */
export function choice<T>(
  life: AbortSignal,
  label: string,
  signal: Signal<T>,
  options: [T, HTMLButtonElement][],
): HTMLElement {
  for (const [value, one] of options) one.addEventListener("click", () => signal.value = value);
  effect(life, [signal], () => {
    for (const [value, one] of options) one.ariaPressed = String(value === signal.value);
  });
  const attributes = { class: "mds-choice", role: "group", "aria-label": label };
  return h("div", attributes, ...options.map(([, one]) => one));
}

export const idle = (): void => {};

/** A drop-down list of any values. */
export class Menu<T> {
  readonly element: HTMLSelectElement;
  #options: [T, string][] = [];

  constructor(label: string, onchange: (value: T) => unknown) {
    this.element = h("select", {
      class: "mds-menu",
      "aria-label": label,
      onchange: () => onchange(this.#options[this.element.selectedIndex][0]),
    });
  }

  show(options: [T, string][], chosen: T): this {
    if (JSON.stringify(options) !== JSON.stringify(this.#options)) {
      this.#options = options;
      fill(this.element, ...options.map(([, text]) => h("option", {}, text)));
    }
    this.element.selectedIndex = options.findIndex(([value]) => value === chosen);
    return this;
  }
}

/** A slider over a list of values. It reports when it is let go, and shows its value meanwhile. */
export class Slider {
  readonly input: HTMLInputElement;
  readonly output = h("output", { class: "mds-value" });
  #stops: number[] = [];
  #held = false;

  constructor(label: string, onchange: (value: number) => unknown) {
    const value = () => this.#stops[this.input.valueAsNumber];
    this.input = h("input", {
      type: "range",
      min: 0,
      "aria-label": label,
      oninput: () => this.#write(value()),
      onchange: () => onchange(value()),
      onpointerdown: () => this.#held = true,
      onpointerup: () => this.#held = false,
      onpointercancel: () => this.#held = false,
    });
  }

  /** A value that Python set between the stops becomes one. */
  show(stops: number[], value: number): this {
    if (this.#held) return this;
    this.#stops = [...new Set([...stops, value])].sort((a, b) => a - b);
    this.input.max = String(this.#stops.length - 1);
    this.input.value = String(this.#stops.indexOf(value));
    this.#write(value);
    return this;
  }

  #write(value: number): void {
    const text = value.toLocaleString("en-US", { maximumSignificantDigits: value < 1000 ? 3 : 9 });
    this.output.textContent = this.input.ariaValueText = text;
  }
}

/** A control with its name beside it and one line of explanation below. */
export function field(name: string, explanation: string, control: HTMLElement, ...more: Node[]) {
  const id = `mds-${newId()}`, help = hint(explanation);
  control.id = id;
  help.id = `${id}-help`;
  control.setAttribute("aria-describedby", help.id);
  return div("field", h("label", { for: id }, name), control, ...more, help);
}

/** A labelled bar for each value, `whole` being the full length. */
export function bars(
  rows: { name: string; value: number; text: string; muted?: boolean }[],
  whole = 1,
) {
  return div(
    "bars",
    ...rows.flatMap(({ name, value, text, muted }) => [
      h("span", { class: "mds-name", title: name }, name),
      meter(value / whole, muted),
      h("span", { class: "mds-value" }, text),
    ]),
  );
}

export function meter(share: number, muted = false): HTMLElement {
  const width = `width:${100 * Math.min(1, Math.max(0, share || 0))}%`;
  return h("span", { class: "mds-meter" }, h("span", { style: width, "data-muted": muted }));
}
