/** Outlines, arrows and captions over a plot, as SVG that an exported picture takes as it is. */

import { signal } from "@preact/signals-core";
import { type Child, fill, svg } from "../dom.ts";
import { inkOf, inLines, overlap, place, type Rectangle } from "./lettering.ts";
import type { Pixel } from "./picking.ts";
import type { Scatter } from "./scatter.ts";
import { themeOf } from "./theme.ts";

/** Places are x, y for each point, in the plot's own coordinates. */
export interface Drawing {
  outlines: { colour: string; loop: Float32Array }[];
  /** A tail and a head, or only the centre of a label. */
  arrows: { text: string; ends: Float32Array }[];
  captions: { text: string; colour: string; anchors: Float32Array; choose: Choose }[];
}
type Choose = (event: MouseEvent | KeyboardEvent) => void;

const FONT = 11, LINE = 13, PADDING = 3, LETTERS = 21, LEADER = 3;
const CAPTION_REACHES = [0, 5, 10, 16, 24, 34, 48, 70, 100], ARROW_REACHES = [4, 12, 24, 44];
const ruler = new OffscreenCanvas(1, 1).getContext("2d")!;

/** A text's lines, and the size of its box. */
export function typeset(text: string, isCaption: boolean) {
  const lines = isCaption ? inLines(text, LETTERS) : [text], weight = isCaption ? "bold" : "normal";
  ruler.font = `${weight} ${FONT}px sans-serif`;
  const width = 2 * PADDING + Math.max(...lines.map((line) => ruler.measureText(line).width));
  return { lines, weight, width, height: LINE * lines.length + PADDING };
}

export class Overlay {
  readonly element = svg("svg", { class: "mds-overlay", "font-family": "sans-serif" });
  /** Where there is text now. */
  taken: Rectangle[] = [];
  /** Counts the drawings. */
  readonly drawn = signal(0);
  #choices: [Rectangle, Choose][] = [];

  constructor(private plot: Scatter) {
    plot.surface.append(this.element);
    plot.claim = ([left, top]) =>
      this.#choices.find(([box]) => overlap(box, { left, top, width: 0, height: 0 }))?.[1];
  }

  clear(): void {
    if (this.element.firstChild) this.element.replaceChildren();
    [this.taken, this.#choices] = [[], []];
  }

  draw({ outlines, arrows, captions }: Drawing): void {
    const { viewport, xy, chart } = this.plot, { ink, paper } = themeOf(chart.element);
    const pixels = (places: Float32Array) =>
      Array.from(
        { length: places.length / 2 },
        (_, at) => viewport.pixel(places[2 * at], places[2 * at + 1]),
      );
    const inked = inkOf(arrows.length + captions.length ? xy : new Float32Array(), viewport);
    [this.taken, this.#choices] = [[], []];

    const write = (text: string, anchors: Pixel[], reaches: number[], colour?: string) => {
      const { lines, weight, width, height } = typeset(text, !!colour);
      const found = place({ width, height, anchors, reaches }, viewport, this.taken, inked);
      if (!found) return;
      const { left: x, top: y } = found.box, [toX, toY] = found.anchor;
      const from = [Math.min(Math.max(toX, x), x + width), Math.min(Math.max(toY, y), y + height)];
      const far = Math.hypot(toX - from[0], toY - from[1]) > LEADER;
      const style = {
        "font-size": FONT,
        "font-weight": weight,
        "text-anchor": "middle",
        fill: ink,
      };
      this.taken.push(found.box);
      return [
        far && svg("path", { d: `M${from}L${found.anchor}`, stroke: ink, opacity: 0.45 }),
        svg("rect", { x, y, width, height, rx: 3, fill: paper, opacity: 0.82, stroke: colour }),
        lines.map((line, at) =>
          svg("text", { x: x + width / 2, y: y + LINE * (at + 1) - 1, ...style }, line)
        ),
      ];
    };

    const loops = outlines.map(({ colour, loop }) => {
      const style = { stroke: colour, "stroke-width": 1.5, fill: colour, "fill-opacity": 0.07 };
      return svg("path", { class: "mds-loop", d: `M${pixels(loop).join("L")}Z`, ...style });
    });
    const marks = arrows.map(({ ends }) => {
      const style = { stroke: ink, "stroke-width": 1.4, fill: "none" };
      return svg("path", { class: "mds-arrow", d: arrowPath(pixels(ends)), ...style });
    });
    const names: Child[] = captions.map(({ text, colour, anchors, choose }) => {
      const parts = write(text, pixels(anchors), CAPTION_REACHES, colour);
      if (!parts) return;
      this.#choices.push([this.taken.at(-1)!, choose]);
      const onkeydown = (event: KeyboardEvent) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        event.stopPropagation();
        choose(event);
      };
      const attributes = { class: "mds-caption", role: "button", tabindex: 0, onkeydown };
      return svg("g", { ...attributes, "aria-label": `Select ${text}` }, parts);
    });
    const words = arrows.map(({ text, ends }) =>
      write(text, pixels(ends).slice(-1), ARROW_REACHES)
    );
    fill(this.element, loops, marks, words, names);
    this.drawn.value = this.drawn.peek() + 1;
  }
}

/** An arrow with its head, or a diamond for a centre. */
function arrowPath(ends: Pixel[]): string {
  const [x, y] = ends.at(-1)!;
  if (ends.length === 1) return `M${x - 5},${y}l5,-5l5,5l-5,5Z`;
  const angle = Math.atan2(ends[0][1] - y, ends[0][0] - x);
  const barb = (turn: number) => [x + 8 * Math.cos(angle + turn), y + 8 * Math.sin(angle + turn)];
  return `M${ends[0]}L${x},${y}M${barb(0.4)}L${x},${y}L${barb(-0.4)}`;
}
