import { Menu } from "../controls.ts";
import { count, div, h, refill } from "../dom.ts";
import { bytes } from "../model/binary.ts";
import { type Colouring, ERROR, GROUPS, type Key, MISSING_CELLS } from "../model/protocol.ts";
import { effect, type Signal } from "../model/signal.ts";
import type { Context } from "./context.ts";

/** The colours and what they mean. A click selects an entry's rows; a second one lets them go. */
export function legend(
  { life, store }: Context,
  colouring: Signal<Colouring | undefined>,
  hollow = true,
) {
  const element = h("div", { class: "mds-legend", role: "group", "aria-label": "Legend" });

  const toggle = (belongs: Uint8Array, code: number, event: MouseEvent) => {
    const rows = belongs.map((own) => +(own === code)), chosen = store.chosen.value;
    const again = rows.every((member, row) => member === chosen.mask[row]);
    const how = event.altKey || again ? "subtract" : event.shiftKey ? "add" : store.combine.value;
    store.select(chosen.combined(rows, how));
  };
  const entry = (
    text: string,
    swatch: string,
    title: string,
    onclick: (event: MouseEvent) => void,
  ) =>
    h(
      "button",
      {
        type: "button",
        class: "mds-entry",
        title,
        onclick,
        onmousedown: (event: Event) => event.stopPropagation(),
      },
      h("span", { class: "mds-swatch", style: swatch }),
      h("span", { class: "mds-name" }, text),
    );

  effect(life, [colouring, store.hollow], () => {
    if (!colouring.value) return;
    const { title, codes, colours, labels, counts, ramp } = colouring.value;
    const gradient = `background:linear-gradient(90deg,${colours.slice(0, ramp)})`;
    const entries = [...labels.keys()].filter((code) => title && code >= ramp && counts[code]);
    refill(
      element,
      ramp > 0 && div("scale", labels[0], h("span", { style: gradient }), labels[ramp - 1]),
      ...entries.map((code) =>
        entry(
          labels[code],
          `background:${colours[code]}`,
          `${labels[code]}: select these ${count(counts[code])} rows`,
          (event) => toggle(bytes(codes), code, event),
        )
      ),
      hollow && store.hollow.value.includes(1) && entry(
        "has missing cells",
        "border:1.5px solid var(--mds-faint)",
        "Select the rows that have missing cells",
        (event) => toggle(store.hollow.value, 1, event),
      ),
    );
  });
  return element;
}

export function colourMenu(
  { life, store }: Context,
  which: "colour" | "linkedColour",
  label: string,
) {
  const menu = new Menu<Key>(label, (key) => store.changeView({ [which]: key }));
  effect(life, [store.table, store.view, store.data], () => {
    const table = store.table.value, chosen = store.view.value?.[which] ?? null;
    const options: [Key, string][] = [[null, "(none)"]];
    for (const [at, { name }] of table?.columns.entries() ?? []) options.push([at, name]);
    if (!store.rivals) options.push([ERROR, ERROR]);
    if (!table?.given) options.push([MISSING_CELLS, MISSING_CELLS]);
    if (store.data.value?.groups.length || chosen === GROUPS) options.push([GROUPS, GROUPS]);
    menu.show(options, chosen);
  });
  return menu.element;
}
