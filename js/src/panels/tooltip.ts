import { count, div, fill, h, hint } from "../dom.ts";
import { inTurn } from "../model/signal.ts";
import type { Store } from "../model/store.ts";

const MOST_LINES = 20;
const GAP = 14;

/** A row's values, beside the pointer. */
export class Tooltip {
  // A popover lies above the notebook, whose outputs clip whatever leaves them.
  readonly element = h("div", { class: "mds-tooltip", role: "tooltip", popover: "manual" });
  #found: { row: number; sharing: number } | null = null;
  #pointer = { clientX: 0, clientY: 0 };

  constructor(private store: Store) {}

  show(found: { row: number; sharing: number } | null, pointer: PointerEvent): void {
    const same = found?.row === this.#found?.row;
    [this.#found, this.#pointer] = [found, pointer];
    if (!found) this.element.togglePopover(false);
    else same ? this.#place() : this.#fetch();
  }

  #fetch = inTurn(async () => {
    const found = this.#found;
    if (!found) return;
    const texts = await this.store.source.ask("rows", { positions: [found.row] }).catch(() => null);
    if (!texts || found.row !== this.#found?.row || !this.element.isConnected) return;
    const columns = this.store.table.value!.columns, colour = this.store.view.value?.colour;
    const shown = [...columns.keys()].filter((at) => at < MOST_LINES || at === colour);
    const lines = shown.flatMap((at) => {
      const [cell] = texts.cells[at];
      return [
        h("span", { class: "mds-name" }, columns[at].name),
        h("span", { class: "mds-name", "data-missing": cell === null }, cell ?? "missing"),
      ];
    });
    fill(
      this.element,
      div("tooltip-title", texts.index[0]),
      div("cells", ...lines),
      columns.length > shown.length &&
        hint(`and ${count(columns.length - shown.length)} more columns`),
      found.sharing > 1 && hint(`${count(found.sharing)} rows share this spot`),
    );
    this.element.togglePopover(true);
    this.#place();
  });

  #place(): void {
    const { clientX, clientY } = this.#pointer, { offsetWidth, offsetHeight, style } = this.element;
    const fits = clientX + GAP + offsetWidth < innerWidth;
    style.left = `${Math.max(0, fits ? clientX + GAP : clientX - GAP - offsetWidth)}px`;
    style.top = `${Math.max(0, Math.min(clientY + GAP, innerHeight - offsetHeight - GAP))}px`;
  }
}
