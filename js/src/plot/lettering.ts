/** Where to write captions, so that they cover neither each other nor many points. */

import type { Pixel } from "./picking.ts";
import type { Viewport } from "./viewport.ts";

export interface Rectangle {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** A text's size, the places that it may point at, the best first, and how far it may stray. */
interface Wanted {
  width: number;
  height: number;
  anchors: Pixel[];
  reaches: number[];
}

const CELL = 4, MOST_COUNTED = 20_000, DIRECTIONS = 16, GAP = 3;

export const overlap = (a: Rectangle, b: Rectangle, gap = 0): boolean =>
  a.left < b.left + b.width + gap && b.left < a.left + a.width + gap &&
  a.top < b.top + b.height + gap && b.top < a.top + a.height + gap;

/** Gives the function that says what part of a rectangle has points under it. */
export function inkOf(xy: Float32Array, viewport: Viewport): (box: Rectangle) => number {
  const across = Math.ceil(viewport.width / CELL) + 2, down = Math.ceil(viewport.height / CELL) + 2;
  const sums = new Int32Array(across * down), step = 2 * Math.ceil(xy.length / 2 / MOST_COUNTED);
  for (let at = 0; at < xy.length; at += step) {
    const [x, y] = viewport.pixel(xy[at], xy[at + 1]);
    if (viewport.holds(x, y)) sums[((y / CELL | 0) + 1) * across + (x / CELL | 0) + 1] = 1;
  }
  for (let at = across + 1; at < sums.length; at++) {
    if (at % across) sums[at] += sums[at - 1] + sums[at - across] - sums[at - across - 1];
  }
  const upTo = (x: number, y: number) =>
    sums[
      Math.min(down - 1, Math.max(0, Math.round(y / CELL))) * across +
      Math.min(across - 1, Math.max(0, Math.round(x / CELL)))
    ];
  return ({ left, top, width, height }) => {
    const [x, y, x2, y2] = [left - GAP, top - GAP, left + width + GAP, top + height + GAP];
    return (upTo(x2, y2) - upTo(x, y2) - upTo(x2, y) + upTo(x, y)) * CELL ** 2 / (width * height);
  };
}

/** The best free place for a text, and its anchor; or nothing if it finds no room. */
export function place(
  { width, height, anchors, reaches }: Wanted,
  viewport: Viewport,
  taken: Rectangle[],
  ink: (box: Rectangle) => number,
): { box: Rectangle; anchor: Pixel } | undefined {
  let best: ReturnType<typeof place>, least = Infinity;
  for (const [rank, anchor] of anchors.entries()) {
    for (const reach of viewport.holds(...anchor) ? reaches : []) {
      for (let turn = 0; turn < (reach ? DIRECTIONS : 1); turn++) {
        const angle = 2 * Math.PI * turn / DIRECTIONS, dx = Math.sin(angle), dy = -Math.cos(angle);
        // The text's nearest edge, and not its middle, lies at the reach.
        const edge = reach && 1 / Math.max(Math.abs(dx), Math.abs(dy));
        const left = anchor[0] + dx * (reach + edge * width / 2) - width / 2;
        const top = anchor[1] + dy * (reach + edge * height / 2) - height / 2;
        const box = { left, top, width, height };
        const inside = viewport.holds(left, top) && viewport.holds(left + width, top + height);
        if (!inside || taken.some((other) => overlap(box, other, GAP))) continue;
        // A few points under a text cost nearly as much as many: on a crowded map it stays put.
        const cost = 55 * Math.min(1, 40 * ink(box)) + 30 * ink(box) + reach + 6 * rank +
          Math.abs(dx * dy);
        if (cost < least) [best, least] = [{ box, anchor }, cost];
      }
    }
  }
  return best;
}

/** A name in lines of about this many letters, broken between its parts if it can be. */
export function inLines(text: string, letters: number): string[] {
  const lines: string[] = [];
  for (const part of text.split(" · ")) {
    const joined = `${lines.at(-1)} · ${part}`;
    lines.length && joined.length <= letters ? lines[lines.length - 1] = joined : lines.push(part);
  }
  return lines;
}
