import { scale } from "vega";
import type { AxisData } from "../model/protocol.ts";

export type Range = [number, number];
type Tick = [number, string];
/** The ticks for a range that is so many pixels long. */
export type Ticker = (range: Range, pixels: number) => Tick[];

const DAY_MS = 86_400_000;

function label(value: number, step: number): string {
  const size = Math.abs(value);
  if (size && (size >= 1e5 && step >= 1e3 && size < 1e15)) {
    return value.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 6 });
  }
  const rounded = Number(value.toPrecision(12));
  return (size && (size < 1e-4 || size >= 1e15) ? rounded.toExponential() : String(rounded))
    .replace("-", "−");
}

/** Round numbers some pixels apart, on an axis where position p stands for low + p × span. */
export function numberTicks(span = 1, low = 0, apart = 64, least = 0, unit = ""): Ticker {
  return ([from, to], pixels) => {
    const rough = Math.max(least, (to - from) * span * apart / pixels);
    const values = scale("linear")().domain([low + from * span, low + to * span]);
    const ticks: number[] = values.ticks((to - from) * span / rough);
    return ticks.map((value) => [(value - low) / span, label(value, ticks[1] - ticks[0]) + unit]);
  };
}

function dateTicks(span: number, low: number, zone: string): Ticker {
  return (range, pixels) => {
    const dates = scale("utc")().domain(range.map((position) => low + position * span));
    const wanted = Math.max(2, Math.round(pixels / 80)), format = dates.tickFormat(wanted);
    const text = (date: Date) => format(date) + (+date % DAY_MS ? zone : "");
    return dates.ticks(wanted).map((date: Date) => [(+date - low) / span, text(date)]);
  };
}

/** A column's own scale, if it has one, and its labels. */
export function columnTicks({ scale: axis, marks }: AxisData, apart: number): Ticker {
  const span = 2 * (axis?.halfSpan ?? 0);
  const scaled = axis &&
    (axis.date
      ? dateTicks(span, axis.low, axis.unit)
      : numberTicks(span, axis.low, apart, 0, axis.unit));
  return (range, pixels) => [
    ...marks.filter(([position]) => position >= range[0] && position <= range[1]),
    ...(scaled?.(range, pixels) ?? []).filter(([position]) => position > -0.03 || !marks.length),
  ];
}
