import { button } from "../controls.ts";
import { div, h } from "../dom.ts";
import { effect, Signal } from "../model/signal.ts";
import type { Context } from "../panels/context.ts";
import { tabs } from "../panels/tabs.ts";
import { assemblyLesson } from "./assembly.ts";
import { childLesson } from "./child.ts";
import { populationLesson } from "./population.ts";

/** The algorithm at work on the current run. */
export function learnPanel(context: Context): HTMLElement {
  const { life, store } = context, lesson = new Signal("Population"), child = new Signal(0);
  const modes = [false, true].map((refine) =>
    button(refine ? "Refined" : "As in the thesis", () => {
      if (refine !== store.controls.value?.refine) store.command("set", { options: { refine } });
    })
  );
  effect(life, [store.controls], () => {
    modes.forEach((mode, refine) =>
      mode.ariaPressed = String(Boolean(refine) === store.controls.value?.refine)
    );
  });
  const follow = async (number: number) => {
    await store.command("pause", {});
    [child.value, lesson.value] = [number, "One child"];
  };
  const lessons = tabs(context, "Lessons", lesson, {
    "Population": (inner) => populationLesson(inner, follow),
    "One child": (inner) => childLesson(inner, child),
    "AGPG": assemblyLesson,
  });
  return div(
    "learn",
    h("div", { class: "mds-choice", role: "group", "aria-label": "Algorithm" }, ...modes),
    lessons,
  );
}
