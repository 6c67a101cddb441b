/** The table's segments, the user's own groups, whether groups differ, and the unusual rows. */

import { bars, button, iconButton, needsKernel } from "../controls.ts";
import { brief, type Child, count, div, h, hint, percent, section } from "../dom.ts";
import { SEGMENTS, UNUSUAL } from "../model/protocol.ts";
import { Selection } from "../model/selection.ts";
import type { Store } from "../model/store.ts";
import { answered } from "./answered.ts";

const MOST_OFFERED = 20;

export function groupsPanel(store: Store): HTMLElement {
  const { table, data, colourKey } = store, ofTable = [table, data];
  const own = section("Your groups", div("stack", () => ownGroups(store)));
  return needsKernel(
    store,
    div(
      "sections",
      section("Segments", answered(store, ofTable, () => segments(store))),
      own,
      section(
        "Do these groups differ?",
        answered(store, [...ofTable, colourKey], () => differ(store)),
      ),
      section("Unusual rows", answered(store, [table], () => unusual(store))),
    ),
  );
}

/** An entry of a list, which a click selects. */
function line(name: string, figure: string, onclick: () => unknown): HTMLElement {
  const attributes = { type: "button", title: `Select ${name}`, onclick };
  return h("li", h("button.line", attributes, h("span.grow", name), figure));
}

async function segments(store: Store): Promise<Child> {
  const { words, names, sizes } = await store.ask("segments", {});
  const counts: [number | null, string][] = [[null, "as found"]];
  for (let k = 2; k <= Math.min(MOST_OFFERED, store.size); k++) counts.push([k, String(k)]);
  const chosen = store.data.value?.segmentCount ?? null;
  // Python may ask for a number that is not on offer.
  if (!counts.some(([k]) => k === chosen)) counts.push([chosen, String(chosen)]);
  const number = h("select.menu", { "aria-label": "Number of segments" }, [
    counts.map(([k, text]) => h("option", { selected: k === chosen }, text)),
  ]);
  number.onchange = async () => {
    await store.attempt("split", { count: counts[number.selectedIndex][0] });
    number.selectedIndex = counts.findIndex(([k]) => k === store.data.value?.segmentCount);
  };
  const lines = names.map((name, code) =>
    line(name, count(sizes[code]), () => store.command("segment", { code }))
  );
  const title = "To rename, merge or correct them";
  return [
    h("p", words),
    div(
      "row",
      button("Make these my groups", () => store.command("adopt", {}), { title }),
      button("Colour by them", () => store.changeView({ colour: SEGMENTS })),
    ),
    h("label.inline", "Number", number),
    h("ol", lines),
  ];
}

function ownGroups(store: Store): Child {
  const groups = store.data.value?.groups ?? [];
  if (!groups.length) return hint("Select some rows and name them in the Selection tab.");
  const lines = groups.map(([name, rows]) => {
    const input = h("input.text.grow", { "aria-label": `Name of ${name}`, value: name });
    input.onchange = async () => {
      await store.command("rename", { name, to: input.value });
      input.value = name; // If the name was taken, the list is drawn anew.
    };
    const select = {
      "aria-label": `Select the group ${name}`,
      title: "Select this group",
      disabled: !rows,
    };
    return div(
      "inline",
      input,
      button(count(rows), () => store.command("recall", { name }), select),
      iconButton("close", `Remove the group ${name}`, () => store.command("ungroup", { name })),
    );
  });
  return [lines, hint("Type another group’s name to merge the two.")];
}

async function differ(store: Store): Promise<Child> {
  const found = await store.ask("separation", { key: store.colourKey.value });
  if (!found) return hint("Colour the map by a label or by your groups to test them.");
  const { name, r2, f, p, rows, sampled, circular } = found;
  const sample = sampled && ` Tested on a sample of ${count(rows)} rows.`;
  const test = `PERMANOVA: F = ${f === null ? "∞" : brief(f)}, p = ${brief(p)}.`;
  const caution = " Groups that come from the map or its columns are bound to differ.";
  return [
    h("p", h("b", percent(r2)), ` of the variation between rows goes with ${name}.`),
    hint(test, sample, circular && caution),
  ];
}

async function unusual(store: Store): Promise<Child> {
  const lines = (await store.ask("outliers", {})).map(([row, name, score]) =>
    line(name, brief(score), () => store.select(Selection.of(store.size, [row])))
  );
  return [
    hint("How far each is from its true neighbours. The Selection tab says why."),
    h("ol", lines),
    div("row", button("Colour by this", () => store.changeView({ colour: UNUSUAL }))),
  ];
}

/** For one row: how unusual it is, and the cells that make it so. */
export async function unusualCells(store: Store, row: number): Promise<Child> {
  const { share, cells } = await store.ask("unusual", { row });
  const others = share > 0.99 ? `over ${percent(0.99)}` : percent(share);
  const rank = `It lies farther from its neighbours than ${others} of the rows.`;
  const lines = cells.map(([name, value, usual, part]) => [
    bars([[name, part, percent(part)]]),
    hint(value, usual !== null && `, where its neighbours have ${usual}`),
  ]);
  return section("What is unusual", h("p", rank), lines);
}
