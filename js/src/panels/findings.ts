/** What there is to say about the selection: of one row, of two, or of many. */

import { bars, button } from "../controls.ts";
import { brief, div, fill, h, hint, percent, plural, section } from "../dom.ts";
import type { Contrast } from "../model/protocol.ts";
import { Selection } from "../model/selection.ts";
import type { Store } from "../model/store.ts";
import { answered } from "./answered.ts";
import { unusualCells } from "./groups.ts";

const FIRST_COLUMNS = 6;
const GAPS = "Bars to the right of a dotted line count the rows that have no value.";

export function findings(store: Store): HTMLElement {
  const render = async () => {
    const { count } = store.chosen.value, [a, b] = store.chosen.value.rows(2);
    if (!count || !store.frame.value) return;
    if (count === 1) return await Promise.all([neighbours(store, a), unusualCells(store, a)]);
    if (count === 2) return await pair(store, a, b);
    return count < store.size && store.columnNames.length > 0 && contrasts(store);
  };
  return answered(store, [store.chosen, store.still, store.table], render, div("findings"));
}

async function neighbours(store: Store, row: number): Promise<HTMLElement> {
  const { rows, names, distances } = await store.ask("neighbours", { row });
  const lines = rows.map((other, at) => {
    const compare = button("Compare", () => store.select(Selection.of(store.size, [row, other])));
    return h(
      "li.row",
      h("span.name.grow", names[at]),
      h("span.value", brief(distances[at])),
      compare,
    );
  });
  const words = "By their true distance. A long line on the map is a neighbour that it has lost.";
  return section("True nearest rows", h("ol", lines), hint(words));
}

async function pair(store: Store, a: number, b: number): Promise<HTMLElement> {
  const { distance, drawn, columns, fromMissing } = await store.ask("explain", { a, b });
  const parts = columns.filter(([, share, missing]) => share > 0 || missing);
  const gaps = fromMissing > 0 && ` ${percent(fromMissing)} is due to missing cells.`;
  return section(
    "Why these two are apart",
    h(
      "p",
      "True distance ",
      h("b", distance === null ? "unknown" : brief(distance)),
      ", on the map ",
      h("b", brief(drawn)),
      ".",
    ),
    bars(parts.map(([name, of, gap]) => [gap ? `${name} (missing)` : name, of, percent(of), gap])),
    columns.length > 0 && hint("Each column’s share.", gaps),
  );
}

async function contrasts(store: Store): Promise<HTMLElement> {
  const found = await store.ask("contrast", {}), all = found.map(contrast);
  const list = h("ol.contrasts"), note = hint();
  const show = (most: number) => {
    const more = all.length > most && button("Show more columns", () => show(all.length));
    fill(list, all.slice(0, most), more);
    fill(note, found.slice(0, most).some(hasGaps) && GAPS);
  };
  show(FIRST_COLUMNS);
  const key = (text: string, muted: boolean) =>
    h("span.key", h("u", { "data-muted": muted }), text);
  const keys = [key("selected", false), key("the rest", true)];
  const unlisted = store.columnNames.length - all.length;
  const rest = unlisted > 0 && hint(`${plural(unlisted, "other column")} set them apart less.`);
  return section("What sets them apart", list, div("row", keys), note, rest);
}

const hasGaps = ({ bars }: Contrast): boolean => bars.at(-1)![1] + bars.at(-1)![2] > 0;

function contrast(column: Contrast): HTMLElement {
  const { name, condition, effect, selected, rest } = column, gaps = hasGaps(column);
  const bars = gaps ? column.bars : column.bars.slice(0, -1);
  const tallest = Math.max(...bars.flatMap(([, inside, outside]) => [inside, outside]));
  const bar = (share: number, muted: boolean) =>
    h("u", { style: `height:${100 * share / tallest}%`, "data-muted": muted });
  const pairs = bars.map(([label, inside, outside]) => {
    const title = `${label}: ${percent(inside)} of the selected, ${percent(outside)} of the rest`;
    return h("span", { title }, bar(inside, false), bar(outside, true));
  });
  const size = h("span.value", { title: "Effect size, from 0 to 1" }, effect.toFixed(2));
  return h(
    "li",
    div("row", h("b.name.grow", { title: name }, name), size),
    hint(
      effect > 0 ? `${condition}: ${percent(selected)} against ${percent(rest)}` : "no difference",
    ),
    div(
      "histogram",
      { role: "img", "aria-label": `Distribution of ${name}`, "data-gaps": gaps },
      pairs,
    ),
  );
}
