import { button, iconButton, singleButton } from "../controls.ts";
import { count, div, fill, h, plural } from "../dom.ts";
import { GONE } from "../model/kernel.ts";
import { effect } from "../model/signal.ts";
import type { Context } from "./context.ts";

const SILENT = "The kernel is not answering: it is busy or has stopped. The charts still work.";
const COMPILING = "Compiling the engine. This takes a few seconds, on the very first run only.";

/** Questions, errors, and why nothing is moving. */
export function notices({ life, store }: Context): HTMLElement {
  const element = h("div", { class: "mds-notices", role: "alert" });
  const health = store.kernel!.health;
  let shown = "";
  effect(life, [store.complaint, store.status, health], () => {
    const complaint = store.complaint.value, compiling = store.status.value?.compiling;
    const state = JSON.stringify([complaint, compiling, health.value]);
    if (state === shown) return;
    shown = state;
    const answers = complaint?.answers.map((text, remedy) =>
      singleButton(text, () => store.command("answer", { remedy }))
    );
    fill(
      element,
      complaint && div(
        "notice",
        h("span", {}, complaint.text),
        ...answers!,
        complaint.passing && iconButton("close", "Dismiss", () => store.command("dismiss", {})),
      ),
      health.value !== "well" && div("notice", health.value === "gone" ? GONE : SILENT),
      compiling && health.value === "well" && div("waiting", COMPILING),
    );
  });
  return element;
}

/** What is on the map, and what is not. */
export function footer({ life, store }: Context): HTMLElement {
  const element = div("footer"), facts = h("span"), selected = h("b", { role: "status" });
  const undo = button("Undo", () => store.command("undo", {}), "Bring back the rows last left out");
  effect(life, [store.table, store.view, store.status], () => {
    const table = store.table.value, key = store.view.value?.colour;
    const leftOut = store.status.value?.leftOut ?? 0;
    undo.hidden = !leftOut;
    if (!table) return;
    const colour = typeof key === "number" ? table.columns[key] : null;
    const aside = table.columns.filter(({ kind, label }) => kind === "ignore" && !label).length;
    const used = colour && colour.kind !== "ignore" && colour.weight > 0;
    facts.textContent = [
      ...table.summary,
      aside && `${plural(aside, "column")} set aside`,
      colour &&
      `${colour.name} is ${
        used ? "part of the map, so it will seem to fit" : "not used in the map"
      }`,
      leftOut && `${plural(leftOut, "row")} left out`,
    ].filter(Boolean).join(" · ");
  });
  effect(life, [store.selection], () => {
    const rows = store.selection.value.count;
    selected.textContent = rows ? `${count(rows)} selected` : "";
  });
  fill(element, facts, undo, selected);
  return element;
}
