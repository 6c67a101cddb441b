import { computed, signal } from "@preact/signals-core";
import { field, menu, slider } from "../controls.ts";
import { div, h } from "../dom.ts";
import type { Store } from "../model/store.ts";
import { effect, watch } from "../reactive.ts";

/** The options of the search. After a refusal each control falls back to the value in force. */
export function algorithmPanel(store: Store): HTMLElement {
  const shown = signal(store.controls.value);
  let unanswered = 0;
  const update = () =>
    !unanswered && store.controls.value && (shown.value = { ...store.controls.value });
  watch([store.controls], update);
  const set = async (option: string, value: string | number | boolean) => {
    unanswered++;
    if (option === "speed") await store.attempt("speed", { value: +value });
    else await store.attempt("set", { options: { [option]: value } });
    unanswered--;
    update();
  };

  const control = (at: number) => {
    const now = () => shown.value!.fields[at];
    const { option, title, hint, choices } = shown.peek()!.fields[at];
    const input = choices.length
      ? [
        menu<string | number | boolean>(
          title,
          () => [now().choices, now().value],
          (to) => set(option, to),
        ),
      ]
      : slider(title, () => [now().stops, +now().value], (to) => set(option, to));
    const element = field(title, hint, input);
    effect(() => element.hidden = !now().applies);
    return element;
  };
  const seed = h("input.text", { type: "number", min: 0 });
  seed.onchange = () => seed.value === "" ? update() : set("seed", Number(seed.value));
  effect(() => seed.value = shown.value?.seed ?? "");
  const length = computed(() => shown.value?.fields.length ?? 0);
  return div("fields", () => [
    Array.from({ length: length.value }, (_, at) => control(at)),
    field("Seed", "One seed gives one map.", [seed]),
  ]);
}
