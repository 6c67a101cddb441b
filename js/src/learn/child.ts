import { type Signal, signal } from "@preact/signals-core";
import { menu, needsKernel } from "../controls.ts";
import { count, div, h } from "../dom.ts";
import { bytes, floats } from "../model/binary.ts";
import type { Child } from "../model/protocol.ts";
import type { Store } from "../model/store.ts";
import { absent, change, lesson, offer } from "./lesson.ts";
import {
  coloursOf,
  type Draw,
  INKS,
  mixed,
  type Pen,
  type Point,
  pointOf,
  sketch,
} from "./sketch.ts";
import { type Step, stepper } from "./stepper.ts";

export type Chosen = Pick<Child, "generation" | "child">;

const [P, Q, MOVED] = INKS, MOVE_MS = 900;
const figure = (value: number, digits: number) =>
  value.toLocaleString("en-US", {
    minimumSignificantDigits: digits,
    maximumSignificantDigits: digits,
    notation: value < 1e7 && (value > 1e-3 || !value) ? "standard" : "scientific",
  });

/** The making of one child of the generation on screen. Python picks it, unless one is `chosen`. */
export function childLesson(store: Store, chosen: Signal<Chosen | undefined>): HTMLElement {
  const place = signal(0);
  let followed = "";
  const ask = async () => {
    const frame = store.still.value;
    if (store.playing.value) return "playing";
    if (!frame) return;
    const number = chosen.value?.generation === frame.number ? chosen.value.child : null;
    const found = await store.ask("child", { number });
    const which = found && "child" in found ? `${found.generation} ${found.child}` : "";
    if (which !== followed) [followed, place.value] = [which, 0];
    return found;
  };
  return lesson(store, [store.still, store.playing, store.data, chosen], ask, (found) => {
    if (found === undefined) return;
    if (found === "playing") {
      const why = "Pause the run to see how one child was made.";
      return offer(store, why, "Pause at the next generation", "step");
    }
    if (!found) return offer(store, "This generation has no parents.", "Breed the next", "step");
    if ("why" in found) return absent(store, found);
    const { generation, children } = found;
    const all = Array.from(
      { length: children },
      (_, at): [number, string] => [at, `Child ${at + 1}`],
    );
    const choose = (child: number) => chosen.value = { generation, child };
    const which = needsKernel(store, menu("Which child", () => [all, found.child], choose));
    return stepper(stepsOf(store, found), place, which);
  });
}

function stepsOf(store: Store, child: Child): Step[] {
  const map = (step: string) => floats(child.maps[step]), { fitness, score, names } = child;
  const fromP = bytes(child.fromP), inherited = (point: number) => fromP[point] ? P : Q;
  const taken = fromP.reduce((a, b) => a + b, 0), refined = "refinement" in child.maps;
  const tag = (text: string) => h("b.tag", { style: `border-color:${text === "P" ? P : Q}` }, text);
  const dots = (label: string, step: string, colour: (point: number) => string) =>
    sketch(store, label, (step === "crossover" ? [step] : ["P", "Q"]).map(map), (pen) => {
      pen.dots(map(step), colour);
      pen.names(map(step), names);
    });

  const [p, q] = child.parents.map((rank) => rank + 1), parental = child.generation - 1;
  // The refinement may have chosen the two best on purpose.
  const how = refined && Math.max(p, q) === 2 ? "are the best of" : "were drawn at random from";
  const drawn = ` ${how} generation ${count(parental)}, where they ranked ${p} and ${q}.`;
  const scored = (name: string) => [tag(name), " ", h("b", fitness[name].toFixed(4))];
  const parents: Step = [
    "Two parents",
    () => div("parents", dots("Parent P", "P", () => P), dots("Parent Q", "Q", () => Q)),
    h("p", tag("P"), " and ", tag("Q"), drawn, refined && " Q has been turned onto P."),
    h("p.score", `${score}: `, scored("P"), ", ", scored("Q")),
  ];

  const head = h("tr", ["Row", "S(O)", "S(P)", "S(Q)", "From"].map((text) => h("th", text)));
  const lines = child.sums.map(([name, row, sums]) => {
    const cells = [...sums.map((sum) => figure(sum, 5)), tag(fromP[row] ? "P" : "Q")];
    return h("tr", h("th", name), cells.map((cell) => h("td", cell)));
  });
  const rule =
    "S adds up a row’s distances: S(O) the true ones, S(P) and S(Q) those on the maps. " +
    "The nearer sum gives the point: ";
  const shares = [`${count(taken)} from `, tag("P"), `, ${count(fromP.length - taken)} from `];
  const copy = taken % fromP.length === 0 && ", so it is a copy";
  const crossover: Step = [
    "Crossover",
    () => dots("The child, coloured by parent", "crossover", inherited),
    h("p", rule, shares, tag("Q"), copy, "."),
    h("table", { "aria-label": "Sums that decided" }, h("thead", head), h("tbody", lines)),
    h(
      "p.score",
      `${score} `,
      h(
        "b",
        `${[fitness.P, fitness.Q].map((one) => one.toFixed(4)).join(", ")} → ${
          fitness.crossover.toFixed(4)
        }`,
      ),
    ),
  ];

  const steps = [parents, crossover, ...mutationSteps(store, child, inherited)];
  if (!refined) return steps;
  const before = child.mutation ? "c" : "crossover", from = map(before), to = map("refinement");
  const colours = coloursOf(store, child);
  const slide: Draw = (pen, part) => {
    pen.dots(mixed(from, to, part), colours);
    if (part === 1) pen.names(to, names);
  };
  return [...steps, [
    "Refinement",
    (title) => sketch(store, title, [from, to], slide, MOVE_MS),
    "Every point slides towards where its distances would be right, in steps that shrink. The thesis has no such step.",
    change(score, fitness[before], fitness.refinement),
  ]];
}

function mutationSteps(store: Store, child: Child, colour: (point: number) => string): Step[] {
  const crossed = floats(child.maps.crossover), { fitness, radius, score } = child;
  if (!child.mutation) {
    const picture = () => sketch(store, "The child", [crossed], (pen) => pen.dots(crossed, colour));
    return [[
      "No mutation",
      picture,
      "This child was not mutated.",
      change(score, fitness.crossover),
    ]];
  }
  const [rows, [nameA, nameB, nameC], [ab, ac, bc]] = child.mutation,
    mutated = floats(child.maps.c);
  const [from, to] = [crossed, mutated].map((xy) => rows.map((row) => pointOf(xy, row)));
  const [a, b, c] = to;
  const length = (value: number) => figure(value * child.unit, 4);
  const apart = (p: Point, q: Point) => length(Math.hypot(p[0] - q[0], p[1] - q[1]));
  const along = (p: Point, q: Point, part: number) =>
    p.map((start, axis) => start + (q[axis] - start) * part) as Point;
  const scores = [fitness.crossover, fitness.a, fitness.b, fitness.c];

  const move = (moved: number, title: string, guides: (pen: Pen) => void, text: string): Step => {
    const draw = (pen: Pen, part: number) => {
      const now = along(from[moved], to[moved], part);
      pen.dots(crossed, colour, 0.25);
      guides(pen);
      pen.path([from[moved], now], MOVED);
      pen.mark(from[moved], MOVED, "", true);
      [...to.slice(0, moved), now, ...from.slice(moved + 1)].forEach((point, at) =>
        pen.mark(point, at === moved ? MOVED : pen.theme.ink, "abc"[at])
      );
    };
    const picture = (label: string) => sketch(store, label, [crossed, mutated], draw, MOVE_MS);
    return [`Mutation: ${title}`, picture, text, change(score, scores[moved], scores[moved + 1])];
  };
  const line = [along(a, b, -50), along(a, b, 50)];
  const circles = (pen: Pen) => {
    pen.circle(a, ac, pen.theme.ink);
    pen.circle(b, bc, pen.theme.ink);
  };
  const jump = `Three rows are drawn: a is ${nameA}, b is ${nameB} and c is ${nameC}. ` +
    `First a jumps at random within the radius ${length(radius)}.`;
  const slide = `b slides along its line from a. Their distance goes from ${apart(a, from[1])} ` +
    `to the true ${length(ab)}.`;
  const place = `The circles have the true distances from a (${length(ac)}) and from b ` +
    `(${length(bc)}) as radii. c goes to the nearer crossing, or between them if they do not ` +
    `meet, and is now ${apart(a, c)} and ${apart(b, c)} away.`;
  return [
    move(0, "a jumps", (pen) => pen.circle(from[0], radius, pen.theme.ink), jump),
    move(
      1,
      "b slides",
      (pen) => pen.path(line, pen.theme.ink, { dashed: true, width: 1.5 }),
      slide,
    ),
    move(2, "c is placed", circles, place),
  ];
}
