import { button } from "../controls.ts";
import { count, div, plural, refill } from "../dom.ts";
import { floats, integers } from "../model/binary.ts";
import type { Assembly, Group } from "../model/protocol.ts";
import { answered, type Context } from "../panels/context.ts";
import { boundsOf, union } from "../plot/viewport.ts";
import { coloursOf, mixed, type Pen, pointOf, sketch } from "./sketch.ts";
import { change, sentence, type Step, stepper } from "./stepper.ts";

const COLOURS = [
  "#0072b2",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#56b4e9",
  "#d55e00",
  "#999933",
  "#7a5fd0",
];
const MOST_ROWS = 20_000;
const MOVE_MS = 1800;

/** AGPG as the thesis outlines it, from a finished run. */
export function assemblyLesson(context: Context): HTMLElement {
  const { store, colouring } = context, element = div("stack"), place = { step: 0 };
  return answered(context, element, [store.still, store.status], async () => {
    const { running, refine } = store.controls.value!, status = store.status.value!;
    const finished = !status.playing && store.still.value?.number === status.last;
    const assembly = finished && await store.source.ask("assembly", {});
    if (assembly) return stepper(element, stepsOf(assembly, coloursOf(colouring.value)), place);
    const waiting = running === "agpg" && !refine && !finished;
    refill(
      element,
      sentence(
        "AGPG divides the rows into groups, maps each apart, and fits the maps together by three rows of each.",
      ),
      store.size > MOST_ROWS
        ? sentence(
          `This lesson takes up to ${
            count(MOST_ROWS)
          } rows. Select some, and choose “Map only these”.`,
        )
        : waiting
        ? sentence("The steps appear when the run has ended.")
        : div("row", button("Run AGPG as in the thesis", () => store.command("demonstrate", {}))),
    );
  });
}

const picked = (xy: Float32Array, rows: Iterable<number>) =>
  Float32Array.from([...rows].flatMap((row) => pointOf(xy, row)));

/** A group's map on its way into place: it slides, and then it mirrors and turns. */
function travelling({ own, origin, target, turn, mirror }: Group, part: number): Float32Array {
  const xy = floats(own), corners = floats(target);
  const slide = Math.min(1, 2 * part), spin = Math.max(0, 2 * part - 1);
  const [x0, y0] = origin.map((start, axis) =>
    start + slide * ((corners[axis] + corners[axis + 2] + corners[axis + 4]) / 3 - start)
  );
  const cos = Math.cos(turn * spin),
    sin = Math.sin(turn * spin),
    squeeze = mirror ? 1 - 2 * spin : 1;
  for (let at = 0; at < xy.length; at += 2) {
    const x = xy[at] - origin[0], y = (xy[at + 1] - origin[1]) * squeeze;
    xy.set([x0 + x * cos - y * sin, y0 + x * sin + y * cos], at);
  }
  return xy;
}

function stepsOf(
  { groups, stages, refinedStress, ...maps }: Assembly,
  ownColours: (row: number) => string,
): Step[] {
  const refined = floats(maps.refined), size = refined.length / 2;
  const colour = (group: number) => COLOURS[group % COLOURS.length];
  const members = groups.map(({ rows }) => integers(rows));
  const grouped = members.map((rows) => picked(refined, rows));
  const landed = groups.map((group) => travelling(group, 1)),
    whole = new Float32Array(refined.length);
  members.forEach((rows, group) =>
    rows.forEach((row, at) => whole.set(pointOf(landed[group], at), 2 * row))
  );
  const box = union([
    boundsOf(whole),
    ...groups.flatMap(({ own, target }) => [boundsOf(floats(own)), boundsOf(floats(target))]),
  ]);

  const triangle = (pen: Pen, corners: Float32Array, group: number, style = {}) =>
    pen.path([0, 1, 2, 0].map((corner) => pointOf(corners, corner)), colour(group), style);
  const cloud = (pen: Pen, xy: Float32Array, group: number, alpha: number) =>
    pen.dots(xy, () => colour(group), alpha, size);

  const placing = stages.slice(1).map(({ placed, stress }, at): Step => {
    const first = stages[at].placed,
      single = placed === first + 1,
      { turn, mirror } = groups[first];
    return {
      title: single ? `Group ${placed} moves into place` : "The other groups",
      picture: () =>
        sketch("Assembly", box, (pen, part) => {
          landed.slice(0, first).forEach((xy, group) => cloud(pen, xy, group, 0.3));
          for (let group = first; group < placed; group++) {
            const xy = travelling(groups[group], part);
            cloud(pen, xy, group, 0.9);
            if (!single) continue;
            triangle(pen, floats(groups[group].target), group, { dashed: true });
            triangle(pen, picked(xy, groups[group].corners), group);
          }
        }, MOVE_MS),
      words: () => [
        sentence(
          single
            ? `AGP has mapped these ${
              members[first].length
            } rows alone. The map slides until the middle of its triangle lies on that of the dashed one from t, then ${
              mirror ? "mirrors and " : ""
            }turns by ${Math.round(Math.abs(turn) * 180 / Math.PI)}°.`
            : `The other ${plural(placed - first, "group")} go the same way.`,
        ),
        change("STRESS", stages[at].stress, stress),
      ],
    };
  });
  return [
    {
      title: "The groups",
      picture: () =>
        sketch(
          "The groups",
          boundsOf(refined),
          (pen) => grouped.forEach((xy, group) => cloud(pen, xy, group, 0.85)),
        ),
      words: () => [
        sentence(
          `The ${count(size)} rows are cut into ${
            plural(groups.length, "group")
          } of similar rows, the largest of ${Math.max(...members.map((rows) => rows.length))}.`,
        ),
        sentence(
          "AGPG has no map yet. They are drawn on the finished one, to show what they hold.",
        ),
      ],
    },
    {
      title: "Their triangles",
      picture: () =>
        sketch("The triangles", boundsOf(refined), (pen) => {
          grouped.forEach((xy, group) => cloud(pen, xy, group, 0.3));
          grouped.forEach((xy, group) => triangle(pen, picked(xy, groups[group].corners), group));
        }),
      words: () => [
        sentence(
          `Three well-spread rows stand for each group. Together these ${
            count(3 * groups.length)
          } rows are the group t.`,
        ),
      ],
    },
    {
      title: "The map of t",
      picture: () =>
        sketch(
          "The map of t",
          box,
          (pen) => groups.forEach(({ target }, group) => triangle(pen, floats(target), group)),
        ),
      words: () => [
        sentence(
          "AGP maps t. Each triangle now says where its group belongs. The other rows wait at its middle.",
        ),
        change("STRESS", stages[0].stress),
      ],
    },
    ...placing,
    {
      title: "Refinement",
      picture: () =>
        sketch(
          "Refinement",
          union([box, boundsOf(refined)]),
          (pen, part) => pen.dots(mixed(whole, refined, part), ownColours),
          MOVE_MS,
        ),
      words: () => [
        sentence(
          "The thesis stops at the assembly. Three rows say little about a whole group, so the refined search, going on from this map, gains much.",
        ),
        change("STRESS", stages.at(-1)!.stress, refinedStress),
      ],
    },
  ];
}
