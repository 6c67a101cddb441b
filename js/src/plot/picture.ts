/** A plot as it is on screen, with a title and its legend, as SVG or PNG. */

import { h, svg } from "../dom.ts";
import type { ColouringData } from "../model/protocol.ts";
import type { Scatter } from "./scatter.ts";
import { themeOf } from "./theme.ts";

const TITLE = 30, LETTER = 7, LINE = 18, PNG_SCALE = 2;

export async function pictureOf(
  plot: Scatter,
  title: string,
  colouring: ColouringData,
  gaps: boolean,
) {
  const { chart, pixels } = plot, { ink, faint, paper } = themeOf(chart.element);
  const drawing =
    new DOMParser().parseFromString(legal(await chart.toSVG()), "image/svg+xml").documentElement;
  const [left, bottom] = ["width", "height"].map((side) => Number(drawing.getAttribute(side)));
  const words = (x: number, y: number, text: string, weight = "normal") =>
    svg("text", { x, y, fill: ink, "font-weight": weight }, text);

  const { labels, colours, counts, ramp } = colouring;
  const codes = [...labels.keys()].filter((code) =>
    colouring.title && (code < ramp ? code % 8 === 0 || code === ramp - 1 : counts[code])
  );
  const entries = codes.map((code) => [labels[code], colours[code], "none"]);
  if (gaps) entries.push(["has missing cells", "none", faint]);
  const legend = entries.flatMap(([text, fill, stroke], at) => [
    svg("circle", { cx: left + 14, cy: TITLE + LINE * (at + 1) + 10, r: 4.5, fill, stroke }),
    words(left + 24, TITLE + LINE * (at + 1) + 14, text),
  ]);
  const longest = Math.max(colouring.title.length, ...entries.map(([text]) => text.length));
  const area = {
    x: chart.margins.left,
    y: chart.margins.top,
    width: chart.width,
    height: chart.height,
  };
  const points = plot.large && svg("image", { href: pixels.canvas.toDataURL(), ...area });
  const over = svg("svg", { ...area, "font-family": "sans-serif" }, [
    ...plot.surface.querySelector(".mds-overlay")?.cloneNode(true).childNodes ?? [],
  ]);
  const beside = entries.length ? 34 + LETTER * longest : 0;
  const width = Math.max(left + beside, chart.margins.left + LETTER * title.length);
  const height = TITLE + Math.max(bottom, LINE * (entries.length + 2));
  const viewBox = `0 0 ${width} ${height}`;
  const picture = svg(
    "svg",
    { width, height, viewBox, "font-family": "sans-serif", "font-size": 12 },
    svg("rect", { width, height, fill: paper }),
    words(chart.margins.left, 20, title, "bold"),
    svg("g", { transform: `translate(0 ${TITLE})` }, drawing, points, over),
    words(left + 9, TITLE + 14, colouring.title, "bold"),
    ...legend,
  );
  return legal(new XMLSerializer().serializeToString(picture));
}

/** XML has no way to write most control characters. */
const legal = (text: string) => text.replace(/[^\P{Cc}\t\n\r]/gu, " ");

export async function toPNG(picture: string): Promise<Blob> {
  const src = URL.createObjectURL(new Blob([picture], { type: "image/svg+xml" }));
  const image = h("img", { src });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")!.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
