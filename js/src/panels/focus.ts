/** The trade between distances and neighbours: the slider, and the two figures that it moves. */

import { button, range } from "../controls.ts";
import { type Child, div, h, percent, stressText } from "../dom.ts";
import type { Store } from "../model/store.ts";
import { effect, inTurn } from "../reactive.ts";
import { answered } from "./answered.ts";

const STEPS = 20;
const WHAT = "Left keeps the distances, right keeps each row’s nearest rows, and the middle both";
const WHY_NOT = "Only refined AGP and AGPG have a focus";

export function focusSlider(store: Store): HTMLElement {
  const focus = () => store.controls.value?.focus ?? null;
  const disabled = () => focus() === null || store.stranded.value;
  const input = range("Focus", { max: STEPS, disabled });
  const show = () => {
    if (!input.held && !unanswered) input.value = String((focus() ?? 0) * STEPS);
    output.value = input.ariaValueText = String(+(unanswered ? wanted : focus() ?? 0).toFixed(2));
  };
  const output = h("output");
  let wanted = 0, unanswered = 0, moves = 0;
  // One drag, or one run of key presses, is one step for Undo.
  for (const event of ["pointerdown", "blur"]) input.addEventListener(event, () => moves = 0);
  const send = inTurn(() => store.attempt("focus", { value: wanted, again: moves++ > 0 }));
  input.oninput = async () => {
    [wanted, unanswered] = [input.valueAsNumber / STEPS, unanswered + 1];
    show();
    await send();
    unanswered--;
    show();
  };
  effect(() => (focus(), show()));
  const title = () => focus() === null ? WHY_NOT : WHAT;
  const end = (words: string) => h("span.hint", words);
  return div("focus", { title }, "Focus", output, end("Distances"), input, end("Neighbours"));
}

export const focusOffer = (store: Store, value: number): Child =>
  div("row", button("Keep more neighbours", () => store.command("focus", { value })));

export function scores(store: Store): Child {
  const { frame } = store, kept = h("b");
  const measure = async () =>
    frame.value ? percent(frame.value.kept ?? (await store.ask("neighbourhoods", {}))[0]) : "…";
  answered(store, [frame, store.still], () => measure().catch(() => kept.textContent), kept);
  const error = "The typical error of a distance on the map, as a part of the typical distance";
  const share = "How many of a point’s ten nearest on the map are truly among its ten nearest";
  const stress = h("b", () => frame.value ? stressText(frame.value) : "…");
  // An ordinal map is not meant to have a low STRESS.
  const hidden = () => frame.value?.stress1 === undefined;
  const order = h("b", () => frame.value?.stress1?.toFixed(4));
  return [
    h(
      "span.readout",
      { hidden, title: "The error in the order of the distances" },
      "Stress-1 ",
      order,
    ),
    h("span.readout.stress", { title: error }, "STRESS ", stress),
    h("span.readout.kept", { title: share }, "Neighbours kept ", kept),
  ];
}
