import { button, icon, range } from "../controls.ts";
import { type Child, count, div, h } from "../dom.ts";
import type { Store } from "../model/store.ts";
import { effect, inTurn } from "../reactive.ts";

const PHASES: Record<string, string> = {
  project: "projections",
  evolve: "breeding",
  rescore: "scored anew",
  polish: "polished",
  skeleton: "mapping the skeleton",
  settle: "settling",
  place: "placing rows",
  "rare rows": "rare rows settled",
  focus: "focus on neighbours",
  group: "forming groups",
  triangles: "mapping group t",
  assemble: "assembling groups",
};

/** Run, Pause, Step, Reset and the timeline. */
export function transport(store: Store): Child {
  const { status, frame, playing } = store;
  const disabled = () => store.stranded.value || !status.value;
  const last = () => Math.max(status.value?.last ?? 0, frame.value?.number ?? 0);
  const toggle = h("button.button.primary", {
    type: "button",
    disabled,
    title: () => `${playing.value ? "Stop at" : "Play on from"} the generation on screen`,
    onclick: () => store.command(playing.value ? "pause" : "run", {}),
  }, () => playing.value ? [icon("pause"), "Pause"] : [icon("run"), "Run"]);
  const control = (name: "step" | "reset", text: string, title: string) =>
    button([icon(name), text], () => store.command(name, {}), { title });
  const step = control("step", "Step", "Go one generation on");
  const reset = control("reset", "Reset", "Go back to generation 0");

  let wanted = 0;
  const seek = inTurn(() => store.command("seek", { number: wanted }));
  const timeline = range("Timeline", { title: "Go to any generation", disabled });
  timeline.oninput = () => {
    wanted = timeline.valueAsNumber;
    seek();
  };
  effect(() => {
    const ended = status.value?.target === last() && frame.value?.number === last();
    // A disabled button would drop the keyboard out of the widget.
    if (ended && document.activeElement === step) timeline.focus({ preventScroll: true });
    [step.disabled, reset.disabled] = [disabled() || ended, disabled()];
    timeline.max = String(last());
    if (!timeline.held) timeline.value = String(status.value?.target ?? frame.value?.number ?? 0);
  });
  const place = () => frame.value && `generation ${count(frame.value.number)} of ${count(last())}`;
  const phase = () => {
    const { number, phase = "" } = frame.value ?? {};
    return number === last() && !playing.value ? "finished" : PHASES[phase] ?? phase;
  };
  return [
    div("buttons", toggle, step, reset),
    div("timeline", timeline, div("place", h("span.generation", place), h("span.phase", phase))),
  ];
}
