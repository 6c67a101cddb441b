/** What there is to say about the selection: of one row, of two, or of many. */

import { bars, button } from "../controls.ts";
import { brief, div, fill, h, hint, percent, refill, section } from "../dom.ts";
import type { Contrast } from "../model/protocol.ts";
import { Selection } from "../model/selection.ts";
import type { Store } from "../model/store.ts";
import { answered, type Context } from "./context.ts";

const FIRST_COLUMNS = 6;

export function findings(context: Context): HTMLElement[] {
  const { store } = context, element = div("findings");
  const render = async () => {
    const { count } = store.chosen.value, rows = store.chosen.value.rows(2);
    const useful = count > 0 && count < store.size && store.table.value!.columns.length > 0;
    const found = count === 1
      ? neighbours(store, rows[0])
      : count === 2
      ? pair(store, rows)
      : useful && contrasts(store);
    const content = store.frame.value && await found;
    element.hidden = !content;
    fill(element, content);
  };
  return [answered(context, element, [store.chosen, store.still, store.table], render)];
}

async function neighbours(store: Store, row: number): Promise<HTMLElement> {
  const { rows, names, distances } = await store.source.ask("neighbours", { row });
  const lines = rows.map((other, at) =>
    h(
      "li",
      { class: "mds-row" },
      h("span", { class: "mds-name mds-grow" }, names[at]),
      h("span", { class: "mds-value" }, brief(distances[at])),
      button("Compare", () => store.select(Selection.of(store.size, [row, other]))),
    )
  );
  const words = "By their true distance. A long line on the map is a neighbour that it has lost.";
  return section("True nearest rows", h("ol", {}, ...lines), hint(words));
}

async function pair(store: Store, [a, b]: number[]): Promise<HTMLElement> {
  const { distance, drawn, columns, fromMissing } = await store.source.ask("explain", { a, b });
  const parts = columns.filter(({ value, missing }) => value > 0 || missing).map((
    { name, value, missing },
  ) => ({
    name: missing ? `${name} (missing)` : name,
    value,
    text: percent(value),
    muted: missing,
  }));
  return section(
    "Why these two are apart",
    h(
      "p",
      {},
      "True distance ",
      h("b", {}, brief(distance)),
      ", on the map ",
      h("b", {}, brief(drawn)),
      ".",
    ),
    bars(parts),
    columns.length > 0 &&
      hint(`Each column’s share. ${percent(fromMissing)} is due to missing cells.`),
  );
}

async function contrasts(store: Store): Promise<HTMLElement> {
  const columns = await store.source.ask("contrast", {}),
    list = h("ol", { class: "mds-contrasts" });
  const show = (most: number): void =>
    refill(
      list,
      ...columns.slice(0, most).map(contrast),
      columns.length > most && button("Show more columns", () => show(Infinity)),
    );
  show(FIRST_COLUMNS);
  const key = (text: string, muted: boolean) =>
    h("span", { class: "mds-key" }, h("u", { "data-muted": muted }), text);
  const keys = div(
    "row",
    key("selected", false),
    key("the rest", true),
    hint("The last pair is missing cells."),
  );
  return section("What sets them apart", keys, list);
}

function contrast({ name, condition, effect, selected, rest, bars }: Contrast): HTMLElement {
  const tallest = Math.max(...bars.flatMap(([, inside, outside]) => [inside, outside]));
  const bar = (share: number, muted: boolean) =>
    h("u", { style: `height:${100 * share / tallest}%`, "data-muted": muted });
  const pairs = bars.map(([label, inside, outside]) =>
    h(
      "span",
      { title: `${label}: ${percent(inside)} of the selected, ${percent(outside)} of the rest` },
      bar(inside, false),
      bar(outside, true),
    )
  );
  const words = effect > 0
    ? `${condition}: ${percent(selected)} against ${percent(rest)}`
    : "no difference";
  return h(
    "li",
    {},
    div(
      "row",
      h("b", { class: "mds-name mds-grow", title: name }, name),
      h("span", { class: "mds-value", title: "Effect size, from 0 to 1" }, effect.toFixed(2)),
    ),
    hint(words),
    h(
      "div",
      { class: "mds-histogram", role: "img", "aria-label": `Distribution of ${name}` },
      ...pairs,
    ),
  );
}
