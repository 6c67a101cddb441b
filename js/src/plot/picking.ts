/** Which points lie under the pointer, in a box or in a lasso. */

import type { Viewport } from "./viewport.ts";

export type Pixel = [number, number];

const REACH = 9;

/** The nearest point within reach, and how many share its spot. */
export function nearest(xy: Float32Array, viewport: Viewport, [left, top]: Pixel) {
  const { xFactor, yFactor, xOffset, yOffset } = viewport.transform;
  let row = -1, least = REACH * REACH, sharing = 0;
  for (let at = 0; at < xy.length; at += 2) {
    const dx = xy[at] * xFactor + xOffset - left, dy = xy[at + 1] * yFactor + yOffset - top;
    const apart = dx * dx + dy * dy;
    if (apart < least) [row, least, sharing] = [at >> 1, apart, 1];
    else if (apart === least) sharing++;
  }
  return row < 0 ? null : { row, sharing };
}

export function inBox(xy: Float32Array, viewport: Viewport, from: Pixel, to: Pixel): Uint8Array {
  const { xFactor, yFactor, xOffset, yOffset } = viewport.transform;
  const ascending = (a: number, b: number) => a - b;
  const [left, right] = [from[0], to[0]].map((x) => (x - xOffset) / xFactor).sort(ascending);
  const [bottom, top] = [from[1], to[1]].map((y) => (y - yOffset) / yFactor).sort(ascending);
  const mask = new Uint8Array(xy.length >> 1);
  for (let row = 0; row < mask.length; row++) {
    const x = xy[2 * row], y = xy[2 * row + 1];
    mask[row] = +(x >= left) & +(x <= right) & +(y >= bottom) & +(y <= top);
  }
  return mask;
}

/** The lasso is filled on a canvas, so that a point costs one look-up however long the path is. */
export function inLasso(xy: Float32Array, viewport: Viewport, path: Pixel[]): Uint8Array {
  const { width, height } = viewport, { xFactor, yFactor, xOffset, yOffset } = viewport.transform;
  const pen = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })!;
  for (const [x, y] of path) pen.lineTo(x, y);
  pen.fill();
  const { data } = pen.getImageData(0, 0, width, height), mask = new Uint8Array(xy.length >> 1);
  for (let row = 0; row < mask.length; row++) {
    const x = xy[2 * row] * xFactor + xOffset, y = xy[2 * row + 1] * yFactor + yOffset;
    if (x >= 0 && x < width && y >= 0 && y < height) {
      mask[row] = data[4 * ((y | 0) * width + (x | 0)) + 3] >> 7;
    }
  }
  return mask;
}
