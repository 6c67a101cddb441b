import { button } from "../controls.ts";
import { div, h, hint, refill } from "../dom.ts";
import { floats, integers } from "../model/binary.ts";
import type { Individual, Population } from "../model/protocol.ts";
import { answered, type Context } from "../panels/context.ts";
import { boundsOf } from "../plot/viewport.ts";
import { coloursOf, sketch } from "./sketch.ts";
import { change, sentence } from "./stepper.ts";

export function noPopulation({ store }: Context): string {
  return store.controls.value?.running === "agpg"
    ? "This generation has one map and no population. AGP always has one, and refined AGPG while it maps its skeleton: move the timeline back."
    : "This method has one map and no population. Choose AGP as the Method in the Search tab.";
}

/** The generation's maps, the fittest first. */
export function populationLesson(context: Context, follow: (child: number) => void): HTMLElement {
  const { store, colouring } = context, element = div("stack");
  let enlarged: number | null = null;

  const show = (population: Population) => {
    const { generation, individuals, size } = population, rows = integers(population.rows);
    const fitness = store.controls.value!.fitness.toUpperCase();
    const picture = ({ points }: Individual, rank: number) => {
      const xy = floats(points);
      return sketch(
        `Map ranked ${rank + 1}`,
        boundsOf(xy),
        (pen) => pen.dots(xy, coloursOf(colouring.value, rows)),
      );
    };
    const enlarge = (rank: number | null) => {
      enlarged = rank;
      show(population);
    };
    const one = enlarged === null ? undefined : individuals[enlarged];
    if (one) {
      const words = div(
        "words",
        h("h4", {}, `Rank ${enlarged! + 1} of ${size} in generation ${generation}`),
        change(fitness, one.fitness),
        sentence(one.origin, one.elite && ". In the elite, so it goes on unchanged."),
        div(
          "row",
          button("All maps", () => enlarge(null)),
          one.child !== null && button("How it was made", () => follow(one.child!)),
        ),
      );
      return refill(element, div("lesson", picture(one, enlarged!), words));
    }
    const cards = individuals.map((individual, rank) =>
      h(
        "button",
        {
          type: "button",
          class: "mds-card",
          "aria-label": `Enlarge rank ${rank + 1}`,
          "data-elite": individual.elite,
          // On the way down: while the run plays, this card is replaced before a click could end.
          onpointerdown: () => enlarge(rank),
          onclick: () => enlarge(rank),
        },
        picture(individual, rank),
        h("b", {}, `${individual.elite ? "★ " : ""}${individual.fitness.toFixed(4)}`),
        h("small", { title: individual.origin }, individual.origin),
      )
    );
    const which = individuals.length < size
      ? `The best ${individuals.length} of ${size} maps`
      : `The ${size} maps`;
    const part = rows.length < store.size ? " of the skeleton" : "";
    refill(
      element,
      hint(`${which}${part} in generation ${generation}, by ${fitness}. ★ marks the elite.`),
      div("cards", ...cards),
    );
  };

  return answered(context, element, [store.frame, store.controls, colouring], async () => {
    const population = store.frame.value && await store.source.ask("population", {});
    population
      ? show(population)
      : refill(element, sentence(store.frame.value ? noPopulation(context) : ""));
  });
}
