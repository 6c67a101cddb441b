/** What every plot of the table's rows has in common: colours, tooltip and the one selection. */

import { computed, type ReadonlySignal, signal } from "@preact/signals-core";
import { bytes, floats } from "../model/binary.ts";
import type { ColouringData, MapData, ViewSettings } from "../model/protocol.ts";
import { Selection } from "../model/selection.ts";
import type { Store } from "../model/store.ts";
import { attachGestures } from "../plot/gestures.ts";
import { Scatter } from "../plot/scatter.ts";
import { numberTicks } from "../plot/ticks.ts";
import type { Margins } from "../plot/vega.ts";
import { effect, watch } from "../reactive.ts";
import { tooltip } from "./tooltip.ts";

const FEW = 8;

export function rowsPlot(
  store: Store,
  label: string,
  colouring: ReadonlySignal<ColouringData | undefined>,
  equal: boolean,
  margins?: Margins,
): Scatter {
  const plot = new Scatter(equal, margins);
  effect(() => {
    const { mask, count } = store.selection.value, hollow = store.hollow.value;
    if (!colouring.value) return;
    const { codes, colours } = colouring.value;
    // A few rows are ringed, and need the others around them to make sense.
    plot.ringed = count <= FEW ? store.selection.value.rows(FEW) : [];
    const faded = count <= FEW ? 0.45 : 0.2;
    plot.restyle({ codes: bytes(codes), colours, hollow, mask: count ? mask : null, faded });
  });
  attachGestures(plot, label, {
    tool: store.tool,
    brush(rows, how, done) {
      const selection = store.chosen.value.combined(rows, how ?? store.combine.value);
      done ? store.select(selection) : store.selection.value = selection;
    },
    click: (row, how) => store.pick(Selection.of(store.size, row === null ? [] : [row]).mask, how),
    remember: () => store.remember(),
    hover: tooltip(store, plot.chart.element),
  });
  return plot;
}

/** A map's points, flipped and turned as the view says. */
export function oriented(map: Pick<MapData, "xy">, view?: ViewSettings): Float32Array {
  const xy = floats(map.xy);
  if (!view?.rotation && !view?.flipped) return xy;
  const angle = view.rotation * Math.PI / 180, cos = Math.cos(angle), sin = Math.sin(angle);
  for (let at = 0; at < xy.length; at += 2) {
    const x = view.flipped ? -xy[at] : xy[at], y = xy[at + 1];
    xy[at] = x * cos - y * sin;
    xy[at + 1] = x * sin + y * cos;
  }
  return xy;
}

/** Keep a plot on the frame that is on screen, gliding for about as long as a frame lasts. */
export function followMap(store: Store, plot: Scatter, wanted: ReadonlySignal = signal(true)) {
  const turn = computed(() => `${store.view.value?.rotation} ${store.view.value?.flipped}`);
  watch([store.frame, turn, wanted], () => {
    const frame = store.frame.value;
    plot.chart.element.toggleAttribute("data-blank", !frame);
    if (!frame || !wanted.value) return;
    const speed = store.playing.value ? store.controls.value?.speed ?? 4 : 4;
    plot.tickers = [numberTicks(frame.unit), numberTicks(frame.unit)];
    const xy = oriented(frame, store.view.value);
    // Other rows make another map, which may lie outside the old zoom altogether.
    if (xy.length !== plot.xy.length) plot.look(null);
    plot.moveTo(xy, Math.min(500, 1000 / speed));
  });
}
