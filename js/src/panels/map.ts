import { choice, iconButton, idle } from "../controls.ts";
import { count, div, h } from "../dom.ts";
import { effect, inTurn } from "../model/signal.ts";
import { ZOOM_STEP } from "../plot/gestures.ts";
import { piles, spread, uncrowded } from "../plot/labels.ts";
import type { Scatter } from "../plot/scatter.ts";
import type { Context } from "./context.ts";
import { colourMenu, legend } from "./legend.ts";
import { followMap, rowsPlot } from "./rows-plot.ts";

const TURN_DEGREES = 15;
const MOST_NAMES = 120, MOST_COUNTS = 20, MOST_CANDIDATES = 400;

export function mapPanel(context: Context): { element: HTMLElement; plot: Scatter } {
  const { store, colouring } = context;
  const plot = rowsPlot(context, "Map", colouring, true);
  followMap(context, plot);
  labelPoints(context, plot);
  linkNeighbours(context, plot);
  plot.onpaint = () => plot.surface.dataset.generation = String(store.frame.value?.number);

  const turn = (by: number) => {
    const rotation = (store.view.value!.rotation + by + 360) % 360;
    store.changeView({ rotation });
  };
  // Mirroring what is on screen also reverses the turn that was made after the last flip.
  const flip = () => {
    const { rotation, flipped } = store.view.value!;
    store.changeView({ rotation: (360 - rotation) % 360, flipped: !flipped });
  };
  const zoom = (factor: number) => plot.look(plot.viewport.zoomed(factor));
  const header = div(
    "header",
    h("label", { class: "mds-inline" }, "Colour", colourMenu(context, "colour", "Colour")),
    div(
      "tools",
      toolChoice(context),
      iconButton("plus", "Zoom in", () => zoom(ZOOM_STEP), "Zoom in (or Ctrl + wheel)"),
      iconButton("minus", "Zoom out", () => zoom(1 / ZOOM_STEP)),
      iconButton("fit", "Fit the view", () => plot.look(null), "Fit the view (or double-click)"),
      iconButton("rotate", "Rotate", () => turn(-TURN_DEGREES), "Rotate the map clockwise"),
      iconButton("flip", "Flip", flip, "Flip the map left to right"),
    ),
  );
  return { element: div("map", header, plot.chart.element, legend(context, colouring)), plot };
}

export function toolChoice({ life, store }: Context): HTMLElement {
  const keys = "Shift adds, Alt subtracts";
  return choice(life, "What a drag does", store.tool, [
    ["box", iconButton("box", "Box", idle, `Select with a box. ${keys}`)],
    ["lasso", iconButton("lasso", "Lasso", idle, `Select with a lasso. ${keys}`)],
    ["pan", iconButton("pan", "Pan", idle, "Drag to pan")],
  ]);
}

/** Names, and the count of rows on a shared spot. They are chosen anew when the plot is at rest. */
function labelPoints({ life, store }: Context, plot: Scatter): void {
  let piled = { xy: plot.xy, rows: [] as [number, number][] };
  const choose = inTurn(async () => {
    const { xy, viewport } = plot, { mask } = store.chosen.value;
    if (mask.length !== xy.length >> 1) return;
    const playing = store.status.value?.playing;
    if (piled.xy !== xy && !playing) piled = { xy, rows: piles(xy) };
    const shared = playing ? [] : piled.rows, sharing = new Map(shared.slice(0, 5000));
    const times = (row: number) => sharing.has(row) ? `×${count(sharing.get(row)!)}` : "";

    const named = (store.data.value?.naming ?? null) !== null;
    const rows = named ? spread(xy, viewport, mask, MOST_CANDIDATES) : [...sharing.keys()];
    const names = named ? await store.source.ask("names", { positions: rows }).catch(() => []) : [];
    const labels = rows.map((row, at) => ({
      row,
      text: `${names[at] ?? ""} ${times(row)}`.trim(),
    }));
    plot.labels = uncrowded(labels, xy, viewport, named ? MOST_NAMES : MOST_COUNTS);
    plot.chart.redraw();
  });
  effect(life, [plot.rests, store.data, store.chosen, store.still], choose);
}

/** Lines from one selected row to its true nearest, or between two selected rows. */
function linkNeighbours({ life, store }: Context, plot: Scatter): void {
  let pairs: number[][] = [];
  const ends = (row: number) => [plot.xy[2 * row], plot.xy[2 * row + 1]];
  plot.rules = () => pairs.map((pair) => pair.flatMap(ends));
  effect(
    life,
    [store.chosen, store.table],
    inTurn(async () => {
      const rows = store.chosen.value.rows(3), [row] = rows;
      const near = rows.length === 1 && store.kernel
        ? await store.source.ask("neighbours", { row }).catch(() => null)
        : null;
      pairs = rows.length === 2 ? [rows] : near?.rows.map((other) => [row, other]) ?? [];
      plot.surface.dataset.links = JSON.stringify(pairs);
      plot.chart.redraw();
    }),
  );
}
