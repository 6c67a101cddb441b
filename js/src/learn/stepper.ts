import { button } from "../controls.ts";
import { div, h, refill } from "../dom.ts";

export interface Step {
  title: string;
  picture: () => HTMLElement;
  words: () => (Node | string | false)[];
}

/** Show one of a lesson's steps, with the way to the others. `place.step` outlives the lesson. */
export function stepper(
  element: HTMLElement,
  steps: Step[],
  place: { step: number },
  ...more: Node[]
) {
  const show = (wanted: number) => {
    const at = Math.min(place.step = wanted, steps.length - 1),
      { title, picture, words } = steps[at];
    const back = button("Back", () => show(at - 1)), next = button("Next", () => show(at + 1));
    [back.disabled, next.disabled] = [at === 0, at === steps.length - 1];
    next.classList.add("mds-primary");
    refill(
      element,
      div(
        "row",
        back,
        next,
        h("h4", { class: "mds-grow" }, `${at + 1} of ${steps.length}: ${title}`),
        ...more,
      ),
      div("lesson", picture(), h("div", { class: "mds-words", "aria-live": "polite" }, ...words())),
    );
  };
  show(place.step);
}

export const sentence = (...parts: (Node | string | false)[]): HTMLElement => h("p", {}, ...parts);

/** "STRESS 0.4073 → 0.1871". */
export function change(name: string, ...values: number[]): HTMLElement {
  const text = values.map((value) => value.toFixed(4)).join(" → ");
  return h("p", { class: "mds-score" }, `${name} `, h("b", {}, text));
}
