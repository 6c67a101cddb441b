import { button, Menu } from "../controls.ts";
import { count, div, h, refill } from "../dom.ts";
import { bytes, floats, integers } from "../model/binary.ts";
import type { Child, ChildStep } from "../model/protocol.ts";
import type { Signal } from "../model/signal.ts";
import { answered, type Context } from "../panels/context.ts";
import { boundsOf, union } from "../plot/viewport.ts";
import { noPopulation } from "./population.ts";
import { coloursOf, mixed, type Pen, type Point, pointOf, sketch } from "./sketch.ts";
import { change, sentence, type Step, stepper } from "./stepper.ts";

const P = "#2b86c9", Q = "#e69f00", MOVED = "#d55e00";
const MOVE_MS = 900;

/** The making of one child of the generation on screen. */
export function childLesson(context: Context, chosen: Signal<number>): HTMLElement {
  const { store, colouring } = context, element = div("stack"), place = { step: 0 };
  const advance = (text: string) => div("row", button(text, () => store.command("step", {})));
  return answered(context, element, [store.still, store.status, chosen], async () => {
    if (store.status.value?.playing) {
      return refill(
        element,
        sentence("Pause the run to see how one child was made."),
        advance("Pause at the next generation"),
      );
    }
    if (!store.still.value || store.still.value.number !== store.status.value?.target) return;
    const child = await store.source.ask("child", { number: chosen.value });
    if (!child) {
      const none = await store.source.ask("population", {}) === null;
      return refill(
        element,
        sentence(none ? noPopulation(context) : "This generation has no parents."),
        !none && advance("Breed the next"),
      );
    }
    const numbers = Array.from(
      { length: child.children },
      (_, at): [number, string] => [at, `Child ${at + 1}`],
    );
    const menu = new Menu<number>("Which child", (number) => chosen.value = number).show(
      numbers,
      child.child,
    );
    const fitness = store.controls.value!.fitness.toUpperCase();
    stepper(
      element,
      stepsOf(child, fitness, coloursOf(colouring.value, integers(child.rows))),
      place,
      menu.element,
    );
  });
}

function stepsOf(child: Child, name: string, ownColours: (point: number) => string): Step[] {
  const map = (step: ChildStep) => floats(child.maps[step]!),
    score = (step: ChildStep) => child.fitness[step]!;
  const fromP = bytes(child.fromP), inherited = (point: number) => fromP[point] ? P : Q;
  const parentsBox = union([boundsOf(map("P")), boundsOf(map("Q"))]);
  const taken = fromP.reduce((a, b) => a + b, 0), refined = "refinement" in child.maps;
  const tag = (text: string, colour: string) =>
    h("b", { class: "mds-tag", style: `border-color:${colour}` }, text);
  const parent = (step: "P" | "Q", colour: string) =>
    sketch(`Parent ${step}`, parentsBox, (pen) => pen.dots(map(step), () => colour));

  const sums = h(
    "table",
    { "aria-label": "Sums that decided" },
    h(
      "thead",
      {},
      h("tr", {}, ...["Row", "S(O)", "S(P)", "S(Q)", "From"].map((text) => h("th", {}, text))),
    ),
    h(
      "tbody",
      {},
      ...child.sums.map(({ name, row, sums }) =>
        h(
          "tr",
          {},
          h("th", {}, name),
          ...sums.map((sum) => h("td", {}, sum.toPrecision(5))),
          h("td", {}, tag(fromP[row] ? "P" : "Q", inherited(row))),
        )
      ),
    ),
  );
  const before: ChildStep = child.mutation ? "c" : "crossover";
  const refinement: Step = {
    title: "Refinement",
    picture: () =>
      sketch(
        "Refinement",
        union([boundsOf(map(before)), boundsOf(map("refinement"))]),
        (pen, part) => pen.dots(mixed(map(before), map("refinement"), part), ownColours),
        MOVE_MS,
      ),
    words: () => [
      sentence(
        "Every point slides towards where its distances would be right, in steps that shrink. The thesis has no such step.",
      ),
      change(name, score(before), score("refinement")),
    ],
  };
  return [
    {
      title: "Two parents",
      picture: () => div("parents", parent("P", P), parent("Q", Q)),
      words: () => [
        sentence(
          tag("P", P),
          " and ",
          tag("Q", Q),
          ` were drawn at random from generation ${child.generation - 1}, where they ranked ${
            child.parents[0] + 1
          } and ${child.parents[1] + 1}.`,
          refined && " Q has been turned onto P.",
        ),
        change(`${name} of P`, score("P")),
        change(`${name} of Q`, score("Q")),
      ],
    },
    {
      title: "Crossover",
      picture: () =>
        sketch(
          "The child, coloured by parent",
          parentsBox,
          (pen) => pen.dots(map("crossover"), inherited),
        ),
      words: () => [
        sentence(
          `Add up a row’s distances to all the others: S(O) in the table, S(P) and S(Q) on the maps. The nearer sum gives the point: ${
            count(taken)
          } from `,
          tag("P", P),
          `, ${count(fromP.length - taken)} from `,
          tag("Q", Q),
          ".",
        ),
        sums,
        h(
          "p",
          { class: "mds-score" },
          `${name} ${score("P").toFixed(4)} and ${score("Q").toFixed(4)} → `,
          h("b", {}, score("crossover").toFixed(4)),
        ),
      ],
    },
    ...mutationSteps(child, name, inherited),
    ...(refined ? [refinement] : []),
  ];
}

function mutationSteps(child: Child, name: string, colour: (point: number) => string): Step[] {
  const crossed = floats(child.maps.crossover!);
  if (!child.mutation) {
    return [{
      title: "No mutation",
      picture: () => sketch("The child", boundsOf(crossed), (pen) => pen.dots(crossed, colour)),
      words: () => [
        sentence("This child was not drawn for mutation."),
        change(name, child.fitness.crossover!),
      ],
    }];
  }
  const { rows, names, true: [ab, ac, bc], radius } = child.mutation,
    mutated = floats(child.maps.c!);
  const from = rows.map((row) => pointOf(crossed, row)),
    to = rows.map((row) => pointOf(mutated, row));
  const box = union([boundsOf(crossed), boundsOf(mutated)]), [a, b] = to;
  const length = (value: number) => (value * child.unit).toPrecision(4);
  const apart = (one: Point, other: Point) =>
    length(Math.hypot(one[0] - other[0], one[1] - other[1]));
  const along = (part: number): Point => [a[0] + (b[0] - a[0]) * part, a[1] + (b[1] - a[1]) * part];

  const move = (index: number, title: string, guides: (pen: Pen) => void, text: string): Step => ({
    title,
    picture: () =>
      sketch(title, box, (pen, part) => {
        pen.dots(crossed, colour, 0.25);
        guides(pen);
        const now = pointOf(
          mixed(Float32Array.from(from[index]), Float32Array.from(to[index]), part),
          0,
        );
        pen.path([from[index], now], MOVED);
        pen.mark(from[index], MOVED, "", true);
        [..."abc"].forEach((letter, at) =>
          pen.mark(
            at === index ? now : at < index ? to[at] : from[at],
            at === index ? MOVED : pen.theme.ink,
            letter,
          )
        );
      }, MOVE_MS),
    words: () => {
      const steps: ChildStep[] = ["crossover", "a", "b", "c"];
      return [
        sentence(text),
        change(name, child.fitness[steps[index]]!, child.fitness[steps[index + 1]]!),
      ];
    },
  });
  return [
    move(
      0,
      "Mutation: a jumps",
      (pen) => pen.circle(from[0], radius, pen.theme.ink),
      `Three rows are drawn: a is ${names[0]}, b is ${names[1]} and c is ${
        names[2]
      }. First a jumps at random within the radius ${length(radius)}.`,
    ),
    move(
      1,
      "Mutation: b slides",
      (pen) => pen.path([along(-50), along(50)], pen.theme.ink, { dashed: true, width: 1.5 }),
      `b slides along its line from a. Their distance goes from ${apart(a, from[1])} to the true ${
        length(ab)
      }.`,
    ),
    move(
      2,
      "Mutation: c is placed",
      (pen) => {
        pen.circle(a, ac, pen.theme.ink);
        pen.circle(b, bc, pen.theme.ink);
      },
      `The circles have the true distances from a (${length(ac)}) and from b (${
        length(bc)
      }) as radii. c goes to the nearer crossing, or between them if they do not meet, and is now ${
        apart(a, to[2])
      } and ${apart(b, to[2])} away.`,
    ),
  ];
}
