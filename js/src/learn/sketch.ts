import { h } from "../dom.ts";
import { bytes, integers } from "../model/binary.ts";
import { type Child, PALETTE, type ViewSettings } from "../model/protocol.ts";
import type { Store } from "../model/store.ts";
import { oriented } from "../panels/rows-plot.ts";
import { uncrowded } from "../plot/labels.ts";
import { type Theme, themeOf } from "../plot/theme.ts";
import { boundsOf, union, Viewport } from "../plot/viewport.ts";

/** For parents and groups. The map beside them has the labels' colours, which these must not be. */
export const INKS = ["#9440d8", "#7fa800", "#e8305a", "#00b5cc", "#8c5a2b", "#708090"];
const MOST_NAMES = 30;

const turned = (xy: Float32Array, view?: ViewSettings) =>
  oriented({ xy: new DataView(xy.buffer, xy.byteOffset, xy.byteLength) }, view);

export type Point = [number, number];
export const pointOf = (xy: Float32Array, row: number): Point => [xy[2 * row], xy[2 * row + 1]];

/** Draws on a canvas in a map's own coordinates, turned and flipped as the map on screen is. */
export class Pen {
  constructor(
    private canvas: CanvasRenderingContext2D,
    private viewport: Viewport,
    readonly theme: Theme,
    private view?: ViewSettings,
  ) {}

  #pixel(point: Point): Point {
    return this.viewport.pixel(...pointOf(turned(Float32Array.from(point), this.view), 0));
  }

  #ink(colour: string, alpha = 1, width = 1.5, dashed = false): CanvasRenderingContext2D {
    this.canvas.fillStyle = this.canvas.strokeStyle = colour;
    Object.assign(this.canvas, { globalAlpha: alpha, lineWidth: width });
    this.canvas.setLineDash(dashed ? [6, 5] : []);
    this.canvas.beginPath();
    return this.canvas;
  }

  /** `among` is the number of points in the whole picture, which sets their size. */
  dots(xy: Float32Array, colour: (point: number) => string, alpha = 0.85, among = xy.length / 2) {
    const side = Math.min(this.viewport.width, this.viewport.height);
    const radius = Math.min(5, Math.max(1, 0.19 * side / Math.sqrt(among)));
    const canvas = this.#ink("", alpha);
    xy = turned(xy, this.view);
    for (let point = 0; 2 * point < xy.length; point++) {
      const [x, y] = this.viewport.pixel(xy[2 * point], xy[2 * point + 1]);
      canvas.fillStyle = colour(point);
      if (radius < 1.6) canvas.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
      else {
        canvas.beginPath();
        canvas.arc(x, y, radius, 0, 2 * Math.PI);
        canvas.fill();
      }
    }
  }

  /** As many of the points' names as there is room for. */
  names(xy: Float32Array, names: string[]): void {
    const all = names.map((text, row) => ({ row, text })), canvas = this.#ink(this.theme.ink);
    canvas.font = "11px sans-serif";
    for (const label of uncrowded(all, turned(xy, this.view), this.viewport, MOST_NAMES)) {
      const [x, y] = this.#pixel(pointOf(xy, label.row));
      canvas.textAlign = label.left ? "right" : "left";
      canvas.fillText(label.text, x + (label.left ? -7 : 7), y + 4, 120);
    }
  }

  path(points: Point[], colour: string, { dashed = false, width = 2 } = {}): void {
    const canvas = this.#ink(colour, 1, width, dashed);
    for (const point of points) canvas.lineTo(...this.#pixel(point));
    canvas.stroke();
  }

  circle(centre: Point, radius: number, colour: string): void {
    const canvas = this.#ink(colour, 0.9, 1.5, true), [x, y] = this.#pixel(centre);
    canvas.arc(x, y, radius * this.viewport.transform.xFactor, 0, 2 * Math.PI);
    canvas.stroke();
  }

  /** A point with its name; hollow where it used to be. */
  mark(point: Point, colour: string, name = "", hollow = false): void {
    const [x, y] = this.#pixel(point), canvas = this.#ink(colour, 1, 2);
    canvas.arc(x, y, 6, 0, 2 * Math.PI);
    hollow ? canvas.stroke() : canvas.fill();
    this.write(point, name, x > this.viewport.width - 24 ? -14 : 14, y < 24 ? 14 : -14);
  }

  /** Large text, so many pixels from a point. */
  write(point: Point, text: string, right = 0, down = 0): void {
    const [x, y] = this.#pixel(point), canvas = this.#ink(this.theme.paper, 1, 4);
    Object.assign(canvas, { font: "bold 17px system-ui, sans-serif", textAlign: "center" });
    canvas.strokeText(text, x + right, y + down + 6);
    this.#ink(this.theme.ink).fillText(text, x + right, y + down + 6);
  }
}

export type Draw = (pen: Pen, part: number) => void;

/**
 * A canvas with room for some `maps`, which draws itself when it has a size. For `ms` it is drawn
 * over, `part` going to 1.
 */
export function sketch(store: Store, label: string, maps: Float32Array[], draw: Draw, ms = 0) {
  const view = store.view.value, box = union(maps.map((xy) => boundsOf(turned(xy, view))));
  const canvas = h("canvas.sketch", { role: "img", "aria-label": label });
  const start = performance.now();
  const paint = () => {
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!canvas.isConnected) return observer.disconnect();
    if (!width || !height) return;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const context = canvas.getContext("2d")!;
    context.scale(devicePixelRatio, devicePixelRatio);
    const time = ms ? Math.min(1, (performance.now() - start) / ms) : 1;
    const pen = new Pen(
      context,
      new Viewport(box, width, height, true, 1.14),
      themeOf(canvas),
      view,
    );
    draw(pen, time * time * (3 - 2 * time));
    if (time < 1) requestAnimationFrame(paint);
  };
  const observer = new ResizeObserver(paint);
  observer.observe(canvas);
  return canvas;
}

export const mixed = (from: Float32Array, to: Float32Array, part: number): Float32Array =>
  from.map((value, at) => value + (to[at] - value) * part);

/** The map's own colour for each point, given which rows the points are. */
export function coloursOf(store: Store, bred?: Pick<Child, "rows">) {
  const colouring = store.colouring.value, codes = colouring && bytes(colouring.codes);
  const rows = bred && integers(bred.rows);
  return (point: number) => colouring?.colours[codes![rows ? rows[point] : point]] ?? PALETTE[0];
}
