/** What is drawn over the map, and the one menu that chooses it. */

import { computed, signal } from "@preact/signals-core";
import { checkbox, dropdown, menu } from "../controls.ts";
import { type Child, h, hint } from "../dom.ts";
import { bytes } from "../model/binary.ts";
import type { Captions, Key, Questions, ViewSettings } from "../model/protocol.ts";
import type { Store } from "../model/store.ts";
import { held } from "../plot/gestures.ts";
import { type Drawing, Overlay, typeset } from "../plot/overlay.ts";
import type { Scatter } from "../plot/scatter.ts";
import { effect, inTurn, watch } from "../reactive.ts";
import { oriented } from "./rows-plot.ts";

type Found = {
  [Q in "captions" | "arrows" | "outlines"]?: Questions[Q][1] | false;
};
const NOTHING: Drawing = { outlines: [], arrows: [], captions: [] };
/** Captions that nobody asked for are left out if they would cover more of the plot. */
const MOST_COVERED = 0.25;

/** Overlays are of the map at rest, and are hidden while it moves. */
export function overlays(store: Store, plot: Scatter): { overlay: Overlay; menu: HTMLElement } {
  const overlay = new Overlay(plot), found = signal<Found>({}), key = store.colourKey;
  const wanted = computed(() => {
    const { segments, arrows, otherArrows, outlines } = store.view.value ?? {};
    return JSON.stringify([segments, arrows, otherArrows, outlines]);
  });
  let of: unknown;
  const fetch = inTurn(async () => {
    const view = store.view.value,
      still = store.still.value,
      kept = of === still ? found.value : {};
    if (!view || !still) return found.value = {};
    // What cannot be fetched anew stays, as long as it is of this very map.
    const [captions, arrows, outlines] = await Promise.all([
      view.segments !== false &&
      store.ask("captions", { key: key.value, anyway: view.segments === true })
        .catch(() => kept.captions),
      view.arrows && store.ask("arrows", { others: view.otherArrows }).catch(() => kept.arrows),
      view.outlines && store.ask("outlines", { key: key.value }).catch(() => kept.outlines),
    ]);
    of = still;
    found.value = still === store.still.value ? { captions, arrows, outlines } : {};
  });
  watch([store.still, wanted, key, store.data, store.table], fetch);

  const shown = computed((): Found => {
    const { width, height } = (plot.rests.value, plot.viewport);
    const { captions } = found.value;
    const boxes = captions ? captions.names.map(({ text }) => typeset(text, true)) : [];
    const covered = boxes.reduce((sum, box) => sum + box.width * box.height, 0);
    const roomy = store.view.value?.segments || covered <= MOST_COVERED * width * height;
    return { ...found.value, captions: roomy && captions };
  });
  const draw = () =>
    overlay.draw(of === store.still.value && !plot.gliding ? drawing(store, shown.value) : NOTHING);
  watch([shown, store.still], draw);
  plot.onmove = () => overlay.clear();
  return { overlay, menu: overlayMenu(store, shown) };
}

function drawing(store: Store, { captions, arrows, outlines }: Found): Drawing {
  const turned = (xy: DataView) => oriented({ xy }, store.view.value);
  const choose = ({ codes }: Captions, code: number) => (event: MouseEvent | KeyboardEvent) =>
    store.pick(bytes(codes).map((own) => +(own === code)), held(event));
  return {
    outlines: (outlines || []).map(({ colour, loop }) => ({ colour, loop: turned(loop) })),
    arrows: (arrows || []).map(({ text, ends }) => ({ text, ends: turned(ends) })),
    captions: !captions ? [] : captions.names.map(({ text, colour, code, anchors }) => (
      { text, colour, anchors: turned(anchors), choose: choose(captions, code) }
    )),
  };
}

function overlayMenu(store: Store, found: { value: Found }): HTMLElement {
  const view = () => store.view.value;
  const tick = (
    text: string,
    part: keyof ViewSettings,
    isOn: () => unknown,
    usable = () => true,
  ) => {
    const box = checkbox(false, (wanted) => store.changeView({ [part]: wanted }));
    effect(() =>
      Object.assign(box, { checked: !!isOn(), disabled: store.stranded.value || !usable() })
    );
    return h("label.inline", box, text);
  };
  const isEmpty = (part: "arrows" | "outlines") => {
    const drawn = found.value[part];
    return drawn && !drawn.length;
  };
  const embedded = store.kernel ? null : store.data.value!.overlays!;
  const hasColumns = !embedded || embedded.arrows.length > 0;
  const items: Child[] = [
    tick("Names of the segments", "segments", () => view()?.segments ?? found.value.captions),
    hasColumns && tick("Arrows for the columns", "arrows", () => view()?.arrows),
    !embedded &&
    tick("…also those left out", "otherArrows", () => view()?.otherArrows, () => !!view()?.arrows),
    hint(() => isEmpty("arrows") && "The map reflects no column well."),
    (!embedded || embedded.outlines.length > 0) &&
    tick("Outlines of the groups", "outlines", () => view()?.outlines),
    hint(() => isEmpty("outlines") && "Colour by a label to outline its groups."),
    store.kernel && h("label.inline", "Label points with", pointNames(store)),
  ];
  return dropdown("Show", () => items).element;
}

function pointNames(store: Store): HTMLElement {
  const element = menu<Key>("Label points with", () => {
    const naming = store.data.value?.naming ?? null;
    const options: [Key, string][] = [[null, "(nothing)"], ["index", "(the index)"]];
    if (naming === "given") options.push(["given", "(the given names)"]);
    return [[...options, ...store.columnNames], naming];
  }, (naming) => store.command("names", { naming }));
  effect(() => element.disabled = store.stranded.value);
  return element;
}
