import { computed, signal } from "@preact/signals-core";
import { count, h, plural } from "../dom.ts";
import { floats, integers } from "../model/binary.ts";
import { type Assembly, type Group, MOST_ASSEMBLED_ROWS } from "../model/protocol.ts";
import type { Store } from "../model/store.ts";
import { change, lesson, offer } from "./lesson.ts";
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

const MOVE_MS = 1800, MOST_NUMBERED = 12;
const OUTLINE =
  "AGPG divides the rows into groups, maps each apart, and fits the maps together by three rows of each.";
const TOO_MANY = `This lesson takes up to ${count(MOST_ASSEMBLED_ROWS)} rows. ` +
  "Select some, and choose “Map only these”.";

/** AGPG as the thesis outlines it, from a finished run. */
export function assemblyLesson(store: Store): HTMLElement {
  const place = signal(0);
  const asInThesis = computed(() =>
    store.controls.value?.running === "agpg" && !store.controls.value.refine
  );
  const finished = computed(() => {
    const frame = store.still.value;
    return asInThesis.value && frame?.number === store.status.value?.last && frame;
  });
  const ask = async () => {
    place.value = 0;
    return finished.value && await store.ask("assembly", {});
  };
  return lesson(store, [finished], ask, (assembly) => {
    if (assembly) return stepper(stepsOf(store, assembly), place);
    if (store.size > MOST_ASSEMBLED_ROWS) return [h("p", OUTLINE), h("p", TOO_MANY)];
    if (!asInThesis.value) return offer(store, OUTLINE, "Run AGPG as in the thesis", "demonstrate");
    const why = `${OUTLINE} The steps appear when the run has ended.`;
    return store.playing.value ? h("p", why) : offer(store, why, "Run to the end", "run");
  });
}

function middleOf(xy: Float32Array): Point {
  const middle: Point = [0, 0];
  xy.forEach((value, at) => middle[at % 2] += 2 * value / xy.length);
  return middle;
}

/** The middle of a curved group may lie among another group's points. */
function innermost(xy: Float32Array): Point {
  const [x, y] = middleOf(xy), away = (point: Point) => Math.hypot(point[0] - x, point[1] - y);
  const points = Array.from({ length: xy.length / 2 }, (_, row) => pointOf(xy, row));
  return points.reduce((best, point) => away(point) < away(best) ? point : best);
}

const picked = (xy: Float32Array, rows: Iterable<number>) =>
  Float32Array.from([...rows].flatMap((row) => pointOf(xy, row)));

/** A group's map on its way into place: it slides, and then it mirrors and turns. */
function travelling({ own, origin, target, turn, mirror }: Group, part: number) {
  const xy = floats(own), middle = middleOf(floats(target));
  const slide = Math.min(1, 2 * part), spin = Math.max(0, 2 * part - 1);
  const [x0, y0] = origin.map((start, axis) => start + slide * (middle[axis] - start));
  const cos = Math.cos(turn * spin), sin = Math.sin(turn * spin);
  for (let at = 0; at < xy.length; at += 2) {
    const x = xy[at] - origin[0], y = (xy[at + 1] - origin[1]) * (mirror ? 1 - 2 * spin : 1);
    xy.set([x0 + x * cos - y * sin, y0 + x * sin + y * cos], at);
  }
  return xy;
}

function stepsOf(store: Store, assembly: Assembly): Step[] {
  const { groups, stages } = assembly,
    refined = floats(assembly.refined),
    size = refined.length / 2;
  const colour = (group: number) => INKS[group % INKS.length], ownColours = coloursOf(store);
  const members = groups.map(({ rows }) => integers(rows));
  const grouped = members.map((rows) => picked(refined, rows));
  const targets = groups.map(({ target }) => floats(target));
  const landed = groups.map((group) => travelling(group, 1)), whole = new Float32Array(2 * size);
  members.forEach((rows, group) =>
    rows.forEach((row, at) => whole.set(pointOf(landed[group], at), 2 * row))
  );
  const box = [whole, ...targets, ...groups.map(({ own }) => floats(own))];

  const picture = (label: string, maps: Float32Array[], draw: Draw, ms = 0) => () =>
    sketch(store, label, maps, draw, ms);
  const numbers = (pen: Pen, spots: Point[]) =>
    spots.length <= MOST_NUMBERED && spots.forEach((spot, at) => pen.write(spot, `${at + 1}`));
  const triangle = (pen: Pen, corners: Float32Array, group: number, style = {}) =>
    pen.path([0, 1, 2, 0].map((corner) => pointOf(corners, corner)), colour(group), style);
  const clouds = (pen: Pen, maps: Float32Array[], alpha: number, first = 0) =>
    maps.forEach((xy, at) => pen.dots(xy, () => colour(first + at), alpha, size));

  const placing = stages.slice(1).map(([placed, stress], at): Step => {
    const [first, before] = stages[at], single = placed === first + 1, group = groups[first];
    const draw = (pen: Pen, part: number) => {
      const moving = groups.slice(first, placed).map((one) => travelling(one, part));
      clouds(pen, landed.slice(0, first), 0.3);
      clouds(pen, moving, 0.9, first);
      if (single) triangle(pen, targets[first], first, { dashed: true });
      if (single) triangle(pen, picked(moving[0], group.corners), first);
    };
    const degrees = Math.round(Math.abs(group.turn) * 180 / Math.PI);
    const alone =
      `AGP has mapped these ${members[first].length} rows alone. The map slides until ` +
      "the middle of its triangle lies on that of the dashed one from t, then " +
      `${group.mirror ? "mirrors and " : ""}turns by ${degrees}°.`;
    return [
      single ? `Group ${placed} moves into place` : "The other groups",
      picture("Assembly", box, draw, MOVE_MS),
      single ? alone : `The other ${plural(placed - first, "group")} go the same way.`,
      change("STRESS", before, stress),
    ];
  });
  const largest = Math.max(...members.map((rows) => rows.length));
  const refining = (pen: Pen, part: number) => pen.dots(mixed(whole, refined, part), ownColours);
  return [
    [
      "The groups",
      picture("The groups", [refined], (pen) => {
        clouds(pen, grouped, 0.85);
        numbers(pen, grouped.map(innermost));
      }),
      `The ${count(size)} rows are cut into ${plural(groups.length, "group")} of similar rows, ` +
      `the largest of ${largest}. Here the colours are those groups.`,
      "AGPG has no map yet. They are drawn on the refined one, to show what they hold.",
    ],
    [
      "Their triangles",
      picture("The triangles", [refined], (pen) => {
        clouds(pen, grouped, 0.3);
        grouped.forEach((xy, group) => triangle(pen, picked(xy, groups[group].corners), group));
      }),
      "Three well-spread rows stand for each group. " +
      `Together these ${count(3 * groups.length)} rows are the group t.`,
    ],
    [
      "The map of t",
      picture("The map of t", box, (pen) => {
        targets.forEach((xy, at) => triangle(pen, xy, at));
        numbers(pen, targets.map(middleOf));
      }),
      "AGP maps t. Each triangle now says where its group belongs. The other rows wait at its middle.",
      change("STRESS", stages[0][1]),
    ],
    ...placing,
    [
      "Refinement",
      picture("Refinement", [whole, refined], refining, MOVE_MS),
      "The thesis stops at the assembly. Three rows say little about a whole group, so the refined search, going on from this map, gains much. The colours are the map’s again.",
      change("STRESS", stages.at(-1)![1], assembly.refinedStress),
    ],
  ];
}
