/** Building elements. Strings always become text nodes, so users' text can never become markup. */

import type { MapData } from "./model/protocol.ts";
import { effect } from "./reactive.ts";

export type Child = Node | string | number | null | undefined | false | Child[];
type Value = string | number | boolean | null | undefined;
type Attributes = Record<string, Value | ((event: never) => unknown)>;
/** A function for the content, or for an attribute that is no listener, follows its signals. */
type Parts = (Attributes | Child | (() => Child))[];

function dress<E extends Element>(element: E, parts: Parts): E {
  const attributes = parts[0]?.constructor === Object ? parts.shift() as Attributes : {};
  for (const [name, value] of Object.entries(attributes)) {
    const set = (to: unknown) =>
      to === undefined || to === false
        ? element.removeAttribute(name)
        : element.setAttribute(name, to === true ? "" : String(to));
    if (typeof value !== "function") set(value);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value as EventListener);
    else effect(() => set((value as () => Value)()));
  }
  const [content] = parts;
  if (typeof content === "function") effect(() => fill(element, content()));
  else fill(element, parts as Child[]);
  return element;
}

/** Replace an element's content and keep the keyboard's place, which goes by accessible name. */
export function fill(element: Element, ...children: Child[]): void {
  const nameOf = (one: Element) => one.getAttribute("aria-label") ?? one.textContent;
  const active = document.activeElement;
  const name = active && active !== element && element.contains(active) ? nameOf(active) : null;
  const present = (children as unknown[]).flat(Infinity).filter((child) => child || child === 0);
  element.replaceChildren(...present.map((child) => child instanceof Node ? child : String(child)));
  if (name === null) return;
  const all = element.querySelectorAll<HTMLElement>(":is(button, input, select):enabled, summary");
  const next = [...all].find((control) => nameOf(control) === name) ?? all[0];
  (next ?? element.closest(".mds [tabindex]"))?.focus({ preventScroll: true });
}

/** `h("p.hint", "Text")` is a paragraph of the class `mds-hint`. Attributes may come first. */
export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K | `${K}.${string}`,
  ...parts: Parts
) {
  const [name, ...classes] = tag.split("."), element = document.createElement(name as K);
  for (const one of classes) element.classList.add(`mds-${one}`);
  return dress(element, parts);
}

export const svg = (tag: string, ...parts: Parts): SVGElement =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", tag), parts);
export const div = (classes: string, ...parts: Parts) => h<"div">(`div.${classes}`, ...parts);
export const hint = (...parts: Parts) => h("p.hint", ...parts);
export const section = (title: string, ...children: Child[]) =>
  h("section.section", { "aria-label": title }, h("h4", title), children);

export const count = (value: number): string => value.toLocaleString("en-US");
export const plural = (value: number, noun: string): string =>
  `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
export const percent = (share: number): string =>
  share > 0 && share < 0.005 ? "<1\u00a0%" : `${Math.round(100 * share)}\u00a0%`;
export const brief = (value: number): string => String(Number(value.toPrecision(4)));
export const stressText = ({ stress, estimate }: MapData): string =>
  `${estimate ? "≈" : ""}${stress.toFixed(4)}`;
/** What an ordinal map minimised, and then the STRESS. */
export const fitText = (map: MapData): string =>
  `${map.stress1 === undefined ? "" : `Stress-1 ${map.stress1.toFixed(4)} · `}STRESS ${
    stressText(map)
  }`;
export const newId = (): string => `mds-${Math.random().toString(36).slice(2)}`;
