/** Buttons, menus and sliders, each with an accessible name. */

import { type Signal, signal } from "@preact/signals-core";
import { type Child, div, fill, h, hint, newId, svg } from "./dom.ts";
import type { Store } from "./model/store.ts";
import { effect, lifetime } from "./reactive.ts";

const PATIENCE_MS = 300;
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
  undo: "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  redo: "M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9",
  close: "M4 4l8 8M12 4l-8 8",
  up: "M4 10l4-4 4 4",
  down: "M4 6l4 4 4-4",
};
type Action = (event: MouseEvent) => unknown;
type Extra = Record<string, string | number | boolean | (() => string | boolean)>;

export function icon(name: keyof typeof ICONS): SVGElement {
  const attributes = { class: "mds-icon", viewBox: "0 0 16 16", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

export const button = (content: Child, onclick: Action, more: Extra = {}) =>
  h("button.button", { type: "button", onclick, ...more }, content);

/** For an action that puts something else in the button's place, which a double click would hit. */
export const singleButton = (text: string, onclick: () => unknown) =>
  button(text, (event) => event.detail < 2 && onclick());

export function iconButton(name: keyof typeof ICONS, title: string, onclick: Action, more?: Extra) {
  const attributes = { type: "button", "aria-label": title, title, onclick, ...more };
  return h("button.tool", attributes, icon(name));
}

/** A button for each value, of which that of the chosen one is pressed. */
export function choice<T>(
  label: string,
  chosen: () => unknown,
  all: T[],
  make: (one: T) => Element,
) {
  const buttons = all.map(make);
  effect(() => buttons.forEach((one, at) => one.ariaPressed = String(all[at] === chosen())));
  return div("choice", { role: "group", "aria-label": label }, buttons);
}

export function checkbox(checked: boolean, set: (checked: boolean) => unknown, more?: Extra) {
  const box = h("input", { type: "checkbox", checked, ...more });
  box.onchange = () => set(box.checked);
  return box;
}

/**
 * A drop-down list of any values. `shown` gives each with its text, and the one in force, which the
 * list shows whatever was asked for. Those that are not `usable` are greyed.
 */
export function menu<T>(
  label: string,
  shown: () => [[T, string][], T],
  set: (value: T) => unknown,
  usable: (value: T) => boolean = () => true,
) {
  const element = h("select.menu", { "aria-label": label }), asked = signal(0);
  element.onchange = async () => {
    // The keyboard steps through a list, which must not spring back before a quick answer.
    const patience = new Promise((go) => setTimeout(go, PATIENCE_MS));
    await Promise.all([set(shown()[0][element.selectedIndex][0]), patience]);
    asked.value++;
  };
  let drawn = ""; // New options would close a list that is open.
  effect(() => {
    const [options, chosen] = (asked.value, shown());
    if (drawn !== JSON.stringify(options)) {
      fill(
        element,
        options.map(([, text]) => h("option", text)),
      );
    }
    drawn = JSON.stringify(options);
    options.forEach(([value], at) => element.options[at].disabled = !usable(value));
    element.selectedIndex = options.findIndex(([value]) => value === chosen);
  });
  return element;
}

/** A button that opens a small panel, which Escape or a click elsewhere closes. */
export function dropdown(text: string, items: (open: Signal<boolean>) => Child) {
  const summary = h("summary.button", { role: "button" }, text, icon("down")), open = signal(false);
  const element = h("details.dropdown", { "data-name": text }, summary, div("items", items(open)));
  element.ontoggle = () => open.value = element.open;
  element.onkeydown = (event) => {
    if (event.key !== "Escape") return;
    element.open = false;
    summary.focus();
  };
  const closeIfOutside = (event: Event) => element.open &&= event.composedPath().includes(element);
  document.addEventListener("pointerdown", closeIfOutside, { signal: lifetime(), capture: true });
  return { element, summary };
}

/** Controls that are disabled once the kernel is gone. */
export const needsKernel = ({ stranded }: Store, ...controls: Child[]): HTMLElement =>
  h("fieldset.plain", { disabled: () => stranded.value }, controls);

/** A range input that knows whether the user holds it. */
export function range(label: string, more?: Extra) {
  const attributes = { type: "range", min: 0, "aria-label": label, ...more };
  const input = Object.assign(h("input", attributes), { held: false });
  input.onpointerdown = () => input.held = true;
  input.onpointerup = input.onpointercancel = () => input.held = false;
  return input;
}

/** A slider over a list of values. It reports when it is let go, and shows its value meanwhile. */
export function slider(
  label: string,
  shown: () => [number[], number],
  set: (to: number) => unknown,
) {
  const output = h("output.value"), input = range(label);
  let stops: number[] = [];
  const write = input.oninput = () => {
    const value = stops[input.valueAsNumber], maximumSignificantDigits = value < 1000 ? 3 : 9;
    output.value = input.ariaValueText = value.toLocaleString("en-US", {
      maximumSignificantDigits,
    });
  };
  input.onchange = () => set(stops[input.valueAsNumber]);
  effect(() => {
    const [given, value] = shown();
    if (input.held) return;
    // A value that Python set between the stops becomes one.
    stops = [...new Set([...given, value])].sort((a, b) => a - b);
    Object.assign(input, { max: stops.length - 1, value: stops.indexOf(value) });
    write();
  });
  return [input, output];
}

/** A control with its name beside it and one line of explanation below. */
export function field(name: string, explanation: string, [control, ...more]: HTMLElement[]) {
  const id = control.id = newId();
  control.setAttribute("aria-describedby", `${id}-help`);
  const help = hint({ id: `${id}-help` }, explanation);
  return div("field", h("label", { for: id }, name), control, more, help);
}

/** For each name, a bar as long as a share, and the value as text. */
export const bars = (rows: [name: string, share: number, text: string, muted?: boolean][]) =>
  div(
    "bars",
    rows.map(([name, share, text, muted]) => [
      h("span.name", { title: name }, name),
      meter(share, muted),
      h("span.value", text),
    ]),
  );

export function meter(share: number, muted = false): HTMLElement {
  const style = `width:${100 * Math.min(1, Math.max(0, share || 0))}%`;
  return h("span.meter", h("span", { style, "data-muted": muted }));
}
