import { button, iconButton, Menu, meter, singleButton, Slider } from "../controls.ts";
import { count, div, h, hint, percent, refill } from "../dom.ts";
import type { ColumnInfo, Commands } from "../model/protocol.ts";
import { effect } from "../model/signal.ts";
import type { Context } from "./context.ts";

const WEIGHTS = [0, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10];
const KINDS = ["numeric", "log", "rank", "ordinal", "nominal"];
const PAGE = 40;

/** How each column is read, and what it counts for. */
export function columnsPanel({ life, store }: Context): HTMLElement {
  const list = div("columns"), top = div("row");
  const ordering = new Set<number>();
  let shown = PAGE, everywhere = true;

  // Drawn again even if nothing changed, so that a refused edit does not stay on show.
  const send = async <C extends keyof Commands>(name: C, given: Commands[C]) => {
    await store.command(name, given);
    render();
  };

  const levelOrder = ({ name, levels }: ColumnInfo, column: number) => {
    const swap = (at: number) => {
      const order = [...levels.keys()];
      order.splice(at, 2, at + 1, at);
      send("order", { column, order, everywhere });
    };
    const sharing = store.table.value!.columns.filter((other, at) =>
      at !== column && other.kind !== "ignore" && other.levels.length &&
      other.levels.every((level) => levels.includes(level))
    );
    const items = levels.map((level, at) => {
      const up = iconButton("up", `Move ${level} earlier in ${name}`, () => swap(at - 1));
      const down = iconButton("down", `Move ${level} later in ${name}`, () => swap(at));
      [up.disabled, down.disabled] = [at === 0, at === levels.length - 1];
      return h("li", {}, h("span", { class: "mds-name" }, level), up, down);
    });
    const together: HTMLInputElement = h("input", {
      type: "checkbox",
      checked: everywhere,
      onchange: () => everywhere = together.checked,
    });
    const ontoggle = (event: ToggleEvent) =>
      ordering[event.newState === "open" ? "add" : "delete"](column);
    return h(
      "details",
      { open: ordering.has(column), ontoggle },
      h("summary", { "aria-label": `Order of ${name}` }, levels.join(" < ")),
      h("ol", {}, ...items),
      sharing.length > 0 && h(
        "label",
        { class: "mds-inline" },
        together,
        `Also order ${sharing.map((other) => other.name).join(", ")}`,
      ),
    );
  };

  const entry = (info: ColumnInfo, column: number, largest: number) => {
    const { name, kind, weight, share, missing, note, remedies, levels } = info;
    const used = kind !== "ignore";
    const include: HTMLInputElement = h("input", {
      type: "checkbox",
      checked: used,
      "aria-label": `Use ${name}`,
      onchange: () => send("include", { column, wanted: include.checked }),
    });
    const kinds = new Menu<string>(`Kind of ${name}`, (chosen) => {
      if (chosen === "ordinal") ordering.add(column);
      send("kind", { column, kind: chosen });
    }).show(KINDS.map((one) => [one, one]), kind);
    const slider = new Slider(
      `Weight of ${name}`,
      (chosen) => send("weight", { column, weight: chosen }),
    ).show(WEIGHTS, weight);
    const fixes = remedies.map((text, remedy) =>
      singleButton(text, () => send("remedy", { column, remedy }))
    );
    return h(
      "div",
      { class: "mds-column", role: "group", "aria-label": name, "data-used": used },
      div(
        "row",
        h(
          "label",
          { class: "mds-inline mds-grow", title: name },
          include,
          h("b", { class: "mds-name" }, name),
        ),
        missing > 0 && hint(`${count(missing)} missing`),
        used ? kinds.element : hint(info.label ? "label" : "set aside"),
      ),
      used &&
        div(
          "weighing",
          hint("weight"),
          slider.input,
          slider.output,
          hint("share"),
          meter(share / largest),
          h("span", { class: "mds-value" }, percent(share)),
        ),
      kind === "ordinal" && levels.length > 0 && levelOrder(info, column),
      note && div("note", hint(note), ...fixes),
    );
  };

  const render = () => {
    const table = store.table.value, controls = store.controls.value;
    if (!table || !controls) return;
    if (table.given) {
      return refill(list, hint("These distances were given, so no column is part of them."));
    }
    const weigh = (weights: string | null) => send("set", { options: { weights } });
    const balance = button(
      "Balance",
      () => weigh("balanced"),
      "Give every column the same share of the distance",
    );
    const reset = button("Reset weights", () => weigh(null), "Set every weight to 1");
    [balance.disabled, reset.disabled] = [controls.balanced, !controls.weighted];
    refill(
      top,
      h("p", { class: "mds-hint mds-grow" }, "What each column counts for."),
      balance,
      reset,
    );
    const largest = Math.max(...table.columns.map(({ share }) => share)),
      left = table.columns.length - shown;
    refill(
      list,
      ...table.notes.map((note) => hint(note)),
      ...table.columns.slice(0, shown).map((info, at) => entry(info, at, largest)),
      left > 0 && button(`Show more (${count(left)} left)`, () => {
        shown *= 3;
        render();
      }),
    );
  };
  effect(life, [store.table, store.controls], render);
  return div("stack", top, list);
}
