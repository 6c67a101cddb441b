/** Building elements. Strings always become text nodes, so users' text can never become markup. */

type Child = Node | string | number | null | undefined | false;
type Attributes = Record<
  string,
  string | number | boolean | undefined | ((event: never) => unknown)
>;

function dress<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice(2), value as EventListener);
    } else if (value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  const present = children.filter((child) => child || child === 0);
  element.replaceChildren(...present.map((child) => child instanceof Node ? child : String(child)));
}

export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  return dress(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function div(name: string, ...children: Child[]): HTMLDivElement {
  return h("div", { class: `mds-${name}` }, ...children);
}

export const hint = (...children: Child[]): HTMLElement =>
  h("p", { class: "mds-hint" }, ...children);

export function section(title: string, ...children: Child[]): HTMLElement {
  return h(
    "section",
    { class: "mds-section", "aria-label": title },
    h("h4", {}, title),
    ...children,
  );
}

/** Replace an element's content and keep the keyboard's place, which goes by accessible name. */
export function refill(element: HTMLElement, ...children: Child[]): void {
  const nameOf = (one: Element) => one.getAttribute("aria-label") ?? one.textContent;
  const active = document.activeElement;
  const name = active && element.contains(active) ? nameOf(active) : null;
  fill(element, ...children);
  if (name === null) return;
  const controls = element.querySelectorAll<HTMLElement>(
    ":is(button, input, select):enabled, summary",
  );
  const same = [...controls].find((control) => nameOf(control) === name);
  (same ?? controls[0])?.focus({ preventScroll: true });
}

export const count = (value: number): string => value.toLocaleString("en-US");
export const plural = (value: number, noun: string): string =>
  `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
export const percent = (share: number): string =>
  share > 0 && share < 0.005 ? "<1\u00a0%" : `${Math.round(100 * share)}\u00a0%`;
export const brief = (value: number): string => String(Number(value.toPrecision(4)));
