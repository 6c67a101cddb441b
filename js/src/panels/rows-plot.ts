/** What every plot of the table's rows has in common: colours, tooltip and the one selection. */

import { bytes, floats } from "../model/binary.ts";
import type { Colouring, MapData, View } from "../model/protocol.ts";
import { Selection } from "../model/selection.ts";
import { effect, type Signal } from "../model/signal.ts";
import { attachGestures } from "../plot/gestures.ts";
import { Scatter } from "../plot/scatter.ts";
import { numberTicks } from "../plot/ticks.ts";
import type { Margins } from "../plot/vega.ts";
import type { Context } from "./context.ts";

const FEW = 8;

export function rowsPlot(
  { life, store, tooltip }: Context,
  label: string,
  colouring: Signal<Colouring | undefined>,
  equal: boolean,
  margins?: Margins,
): Scatter {
  const plot = new Scatter(life, equal, margins);
  effect(life, [colouring, store.hollow, store.selection], () => {
    const { mask, count } = store.selection.value, hollow = store.hollow.value;
    if (!colouring.value) return;
    const { codes, colours } = colouring.value;
    // A few rows are ringed, and need the others around them to make sense.
    plot.ringed = count <= FEW ? store.selection.value.rows(FEW) : [];
    const faded = count <= FEW ? 0.45 : 0.2;
    plot.restyle({ codes: bytes(codes), colours, hollow, mask: count ? mask : null, faded });
  });
  attachGestures(life, plot, label, {
    tool: store.tool,
    brush(rows, how, done) {
      const selection = store.chosen.value.combined(rows, how ?? store.combine.value);
      done ? store.select(selection) : store.selection.value = selection;
    },
    click(row, how) {
      const { mask } = Selection.of(store.size, row === null ? [] : [row]);
      store.select(store.chosen.value.combined(mask, how ?? store.combine.value));
    },
    hover: (found, event) => tooltip.show(found, event),
  });
  return plot;
}

/** A map's points, flipped and turned as the view says. */
export function oriented(map: MapData, view?: View): Float32Array {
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
export function followMap({ life, store }: Context, plot: Scatter, wanted = () => true): void {
  let shown: unknown[] = [];
  const follow = () => {
    const frame = store.frame.value, view = store.view.value;
    const now = [frame, view?.rotation, view?.flipped, wanted()];
    plot.chart.element.toggleAttribute("data-blank", !frame);
    if (!frame || now.every((part, at) => part === shown[at])) return;
    shown = now;
    if (!wanted()) return;
    const speed = store.status.value?.playing ? store.controls.value?.speed ?? 4 : 4;
    plot.tickers = [numberTicks(frame.unit), numberTicks(frame.unit)];
    const xy = oriented(frame, view);
    // Other rows make another map, which may lie outside the old zoom altogether.
    if (xy.length !== plot.xy.length) plot.look(null);
    plot.moveTo(xy, Math.min(500, 1000 / speed));
  };
  effect(life, [store.frame, store.view], follow);
}
