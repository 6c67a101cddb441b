/** The three things that this bundle shows: the widget, an exported page, and a comparison. */

import { signal } from "@preact/signals-core";
import { needsKernel } from "./controls.ts";
import { type Child, div, fitText, h, hint, percent } from "./dom.ts";
import { keepKeyboard } from "./keyboard.ts";
import { learnPanel } from "./learn/panel.ts";
import { GIVEN, GROUPS } from "./model/protocol.ts";
import type { Store } from "./model/store.ts";
import { algorithmPanel } from "./panels/algorithm.ts";
import { columnsPanel } from "./panels/columns.ts";
import { curvePanel } from "./panels/curve.ts";
import { exportMenu } from "./panels/export.ts";
import { fitPanel } from "./panels/fit.ts";
import { scores } from "./panels/focus.ts";
import { groupsPanel } from "./panels/groups.ts";
import { colourMenu, legend } from "./panels/legend.ts";
import { linkedPanel } from "./panels/linked.ts";
import { mapPanel, toolChoice } from "./panels/map.ts";
import { footer, headline, notices } from "./panels/notices.ts";
import { oriented, rowsPlot } from "./panels/rows-plot.ts";
import { selectionPanel } from "./panels/selection.ts";
import { tabs } from "./panels/tabs.ts";
import { transport } from "./panels/transport.ts";
import { numberTicks } from "./plot/ticks.ts";
import { boundsOf } from "./plot/viewport.ts";
import { onEnd } from "./reactive.ts";

export function mount(host: HTMLElement, store: Store): void {
  const parts = (store.rivals ? comparison : store.kernel ? widget : page)(store);
  // Plain keys belong to the widget while it has the focus. The notebook would take the arrows for
  // itself, and "d, d" would delete the cell.
  const onkeydown = (event: KeyboardEvent) => {
    const command = event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter");
    const undoes = command && event.key.toLowerCase() === "z" && store.status.value;
    if (!command || undoes) event.stopPropagation();
    if (undoes && !(event.target as Element).matches(".mds-text")) {
      event.preventDefault();
      store.command(event.shiftKey ? "redo" : "undo", {});
    }
  };
  const attributes = { class: "mds", onkeydown, "data-asking": () => !store.table.value };
  const root = host.appendChild(h("div", attributes, parts, footer(store)));
  keepKeyboard(root);
  onEnd(() => root.remove());
}

function widget(store: Store): Child {
  // Columns asks the kernel nothing, so it holds no first map up. Given distances have no columns.
  const map = mapPanel(store),
    open = signal(store.table.value?.given ? "Fit" : "Columns"),
    [menu, outcome] = exportMenu(store, map.plot);
  const side = tabs(store, "Details", open, {
    Columns: () => needsKernel(store, columnsPanel(store)),
    Fit: fitPanel,
    Groups: groupsPanel,
    Selection: selectionPanel,
    Algorithm: () => needsKernel(store, algorithmPanel(store)),
    Learn: learnPanel,
  });
  const state = { "data-tab": () => open.value };
  const body = div("body", state, map.element, linkedPanel(store), curvePanel(store), side);
  const toolbar = div("toolbar", transport(store), scores(store), menu);
  return [toolbar, notices(store), outcome, headline(store), body];
}

function page(store: Store): Child {
  const map = mapPanel(store), [menu, outcome] = exportMenu(store, map.plot);
  const { colourings } = store.data.value!,
    more = [GIVEN, GROUPS].map((key) => colourings[key]?.title);
  const names = [...store.columnNames.map(([, name]) => name), ...more].filter(Boolean).join(", ");
  const holds = `This file holds every row’s index${names && ` and these columns: ${names}`}.`;
  const side = tabs(store, "Details", signal("Selection"), { Selection: selectionPanel });
  return [
    div("toolbar", h("p.grow.holds", { tabindex: 0 }, holds), scores(store), menu),
    outcome,
    headline(store),
    div("body", map.element, linkedPanel(store), side),
  ];
}

function comparison(store: Store): Child {
  const rivals = store.rivals!, margins = { left: 1, top: 1, right: 1, bottom: 1 };
  const [left, right] = boundsOf(oriented(rivals.find(({ map }) => map)!.map!)).x;
  // Each map fills its panel, and the squares of the grid are the same length in all.
  const grid = numberTicks(1, 0, 0, (right - left || 1) / 5);
  const figures = rivals.map(({ method, error, seconds, map }) => {
    if (!map) return h("figure", h("figcaption", h("b", method)), hint(error));
    const plot = rowsPlot(store, `Map by ${method}`, store.colouring, true, margins);
    plot.tickers = [grid, grid];
    plot.moveTo(oriented(map));
    const score = `${fitText(map)} · ${Number(seconds.toPrecision(2))} s`;
    const kept = hint(`${percent(map.kept!)} of neighbours kept`);
    return h("figure", h("figcaption", h("b", method), hint(score), kept), plot.chart.element);
  });
  const colour = h("label.inline", "Colour", colourMenu(store, "colour", "Colour"));
  return [
    div("toolbar", colour, legend(store, store.colouring), div("tools", toolChoice(store))),
    div("rivals", figures),
  ];
}
