import { iconButton } from "../controls.ts";
import { div, fill, h } from "../dom.ts";
import { floats } from "../model/binary.ts";
import { effect } from "../model/signal.ts";
import { themeOf } from "../plot/theme.ts";
import { numberTicks, type Range } from "../plot/ticks.ts";
import { Chart } from "../plot/vega.ts";
import type { Context } from "./context.ts";

const EARLIER_COLOURS = ["#e69f00", "#cc79a7", "#009e73", "#56b4e9"];
const BEST = 1, AVERAGE = 2;

function line(curve: DataView, field: number, series: string, colour: string, width: number) {
  const values = floats(curve);
  return Array.from(
    { length: values.length / 3 },
    (_, at) => ({ x: values[3 * at], y: values[3 * at + field], series, colour, width }),
  );
}

/** Fitness by generation, with the curves of a few earlier runs behind it. */
export function curvePanel({ life, store }: Context): HTMLElement {
  const margins = { left: 48, top: 6, right: 10, bottom: 20 };
  const chart: Chart = new Chart(life, "curve", margins, () => {
    const frame = store.frame.value;
    chart.element.toggleAttribute("data-blank", !frame);
    if (!frame) return;
    const { ink, faint } = themeOf(chart.element);
    const best = line(frame.curve, BEST, "best", ink, 2);
    const earlier = (store.earlier.value ?? []).flatMap(({ curve }, at) =>
      line(curve, BEST, String(at), EARLIER_COLOURS[at], 1.5)
    );
    const average = line(frame.curve, AVERAGE, "average", faint, 1);
    // The first averages can be several times the best, and would flatten all that follows.
    const values = [...best, ...earlier, average.at(-1)!].map(({ y }) => y);
    const low = Math.min(...values), high = Math.max(...values), room = (high - low || 0.1) * 0.1;
    // The axis grows by doubling, so that the first steps of a long run can be told apart.
    const longest = Math.max(1, store.status.value?.last ?? 0, ...earlier.map(({ x }) => x));
    const last = Math.min(longest, 25 * 2 ** Math.ceil(Math.log2(Math.max(1, frame.number / 25))));
    chart.axis("x", [-last / 50, last * 1.02], numberTicks(1, 0, 56, 1));
    chart.axis(
      "y",
      [Math.max(low - room, -0.4 * room), high + room] as Range,
      numberTicks(1, 0, 30),
    );
    chart.replace("points", [...earlier, ...average, ...best]);
    chart.replace("labels", [{ ...best.at(-1)! }]);
  });
  effect(life, [store.frame, store.earlier, store.status], () => chart.redraw());

  const key = (text: string, colour: string, width: number) =>
    h(
      "span",
      { class: "mds-key", title: text },
      h("i", { style: `border-top:${width}px solid ${colour}` }),
      text,
    );
  const title = h("span", { class: "mds-title" }), earlier = div("legend");
  effect(life, [store.controls, store.earlier], () => {
    const text = `${store.controls.value?.fitness.toUpperCase()} by generation`;
    Object.assign(chart.element, { role: "img", ariaLabel: title.textContent = text });
    const runs = store.earlier.value ?? [];
    earlier.hidden = !runs.length;
    fill(
      earlier,
      ...runs.map(({ label }, at) => key(label, EARLIER_COLOURS[at], 2)),
      iconButton("close", "Forget earlier runs", () => store.command("forget", {})),
    );
  });
  const keys = div(
    "tools",
    key("best", "var(--mds-ink)", 2),
    key("average", "var(--mds-faint)", 1),
  );
  return div("curve", div("header", title, keys), chart.element, earlier);
}
