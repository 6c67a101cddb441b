import { computed } from "@preact/signals-core";
import { iconButton } from "../controls.ts";
import { div, h } from "../dom.ts";
import { floats } from "../model/binary.ts";
import { PALETTE } from "../model/protocol.ts";
import type { Store } from "../model/store.ts";
import { themeOf } from "../plot/theme.ts";
import { numberTicks } from "../plot/ticks.ts";
import { Chart } from "../plot/vega.ts";
import { effect, watch } from "../reactive.ts";

const EARLIER_COLOURS = PALETTE.slice(1);
const BEST = 1, AVERAGE = 2;

function line(curve: DataView, field: number, series: string, colour: string, width: number) {
  const values = floats(curve);
  const point = (at: number) => ({ x: values[at], y: values[at + field], series, colour, width });
  return Array.from({ length: values.length / 3 }, (_, at) => point(3 * at));
}

/** Fitness by generation, with the curves of a few earlier runs behind it. */
export function curvePanel(store: Store): HTMLElement {
  const fitness = computed(() => store.frame.value?.fitness ?? "STRESS");
  // Curves of another fitness are not on the same scale.
  const alike = () => store.earlier.value?.filter((run) => run.fitness === fitness.value) ?? [];
  const margins = { left: 48, top: 6, right: 10, bottom: 20 };
  const chart: Chart = new Chart("curve", margins, () => {
    const frame = store.frame.value;
    chart.element.toggleAttribute("data-blank", !frame);
    if (!frame) return;
    const { ink, faint } = themeOf(chart.element);
    const best = line(frame.curve, BEST, "best", ink, 2);
    const earlier = alike().flatMap(({ curve }, at) =>
      line(curve, BEST, String(at), EARLIER_COLOURS[at], 1.5)
    );
    const average = line(frame.curve, AVERAGE, "average", faint, 1);
    // The first averages can be several times the best, and would flatten all that follows.
    const recent = average.filter(({ x }) => x >= Math.floor(frame.number / 2));
    const values = [...best, ...earlier, ...recent].map(({ y }) => y);
    const low = Math.min(...values), high = Math.max(...values), room = (high - low || 0.1) * 0.1;
    // The axis grows by doubling, so that the first steps of a long run can be told apart.
    const longest = Math.max(1, store.status.value?.last ?? 0, ...earlier.map(({ x }) => x));
    const last = Math.min(longest, 25 * 2 ** Math.ceil(Math.log2(Math.max(1, frame.number / 25))));
    chart.axis("x", [-last / 50, last * 1.02], numberTicks(1, 0, 56, 1));
    chart.axis("y", [Math.max(low - room, -0.4 * room), high + room], numberTicks(1, 0, 30));
    chart.replace("points", [...earlier, ...average, ...best]);
    chart.replace("labels", [{ ...best.at(-1)! }]);
  });
  watch([store.frame, store.earlier, store.status], () => chart.redraw());

  const title = () => `${fitness.value} by generation`;
  effect(() => Object.assign(chart.element, { role: "img", ariaLabel: title() }));
  const key = (text: string, colour: string, width: number) =>
    h(
      "span.key",
      { title: text },
      h("i", { style: `border-top:${width}px solid ${colour}` }),
      text,
    );
  const earlier = div("legend", { hidden: () => !alike().length }, () => [
    alike().map(({ label }, at) => key(label, EARLIER_COLOURS[at], 2)),
    iconButton("close", "Forget earlier runs", () => store.command("forget", {})),
  ]);
  const keys = [key("best", "var(--mds-ink)", 2), key("average", "var(--mds-faint)", 1)];
  const header = div("header", h("span.title", title), div("tools", keys));
  return div("curve", header, chart.element, earlier);
}
