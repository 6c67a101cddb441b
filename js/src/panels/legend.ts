import type { ReadonlySignal } from "@preact/signals-core";
import { menu } from "../controls.ts";
import { count, div, h } from "../dom.ts";
import { bytes } from "../model/binary.ts";
import {
  type ColouringData,
  ERROR,
  GIVEN,
  GROUPS,
  type Key,
  MISSING_CELLS,
  SEGMENTS,
  UNUSUAL,
} from "../model/protocol.ts";
import type { Store } from "../model/store.ts";
import { held } from "../plot/gestures.ts";

/** The colours and what they mean. A click selects an entry's rows; a second one lets them go. */
export function legend(
  store: Store,
  colouring: ReadonlySignal<ColouringData | undefined>,
  gaps = true,
) {
  const entry = (text: string, style: string, title: string, codes: Uint8Array, code: number) => {
    const onclick = (event: MouseEvent) => {
      const rows = codes.map((own) => +(own === code)), { mask } = store.chosen.value;
      const again = rows.every((member, row) => member === mask[row]);
      store.pick(rows, again ? "subtract" : held(event));
    };
    const onmousedown = (event: Event) => event.stopPropagation();
    const attributes = { type: "button", title, onclick, onmousedown };
    return h("button.entry", attributes, h("span.swatch", { style }), h("span.name", text));
  };
  return div("legend", { role: "group", "aria-label": "Legend" }, () => {
    if (!colouring.value) return;
    const { title, codes, colours, labels, counts, ramp } = colouring.value;
    const style = `background:linear-gradient(90deg,${colours.slice(0, ramp)})`;
    const scale = title.match(/ \((log|rank) scale\)$/)?.[0];
    const entries = labels.map((label, code) => {
      const action = `${label}: select these ${count(counts[code])} rows`;
      const listed = title && code >= ramp && counts[code] > 0;
      return listed && entry(label, `background:${colours[code]}`, action, bytes(codes), code);
    });
    const hollow = store.hollow.value, ring = "border:1.5px solid var(--mds-faint)";
    return [
      ramp > 0 && div("scale", labels[0], h("span", { style }), labels[ramp - 1], scale),
      entries,
      gaps && hollow.includes(1) &&
      entry("has missing cells", ring, "Select the rows that have missing cells", hollow, 1),
    ];
  });
}

export function colourMenu(store: Store, which: "colour" | "linkedColour", label: string) {
  const drawn = which === "colour" ? store.colouring : store.linkedColouring;
  const usable = (key: Key) => key === drawn.value?.key || store.canAsk("colouring", { key });
  const options = (): [[Key, string][], Key] => {
    const { groups = [], colourings = {} } = store.data.value ?? {}, chosen = drawn.value?.key;
    const live = [SEGMENTS, UNUSUAL, ERROR].filter(() => !store.rivals);
    if (groups.length || chosen === GROUPS) live.push(GROUPS);
    const held = Object.keys(colourings).filter((key) => key.startsWith("("));
    const others = (store.kernel ? [...live, MISSING_CELLS] : held)
      .filter((key) => key !== MISSING_CELLS || !store.table.value?.given);
    const named = others.map((
      key,
    ): [Key, string] => [key, key === GIVEN ? colourings[key].title : key]);
    return [[[null, "(none)"], ...store.columnNames, ...named], chosen ?? null];
  };
  return menu(label, options, (key) => store.changeView({ [which]: key }), usable);
}
