import type { Signal } from "@preact/signals-core";
import { button, dropdown, iconButton, needsKernel } from "../controls.ts";
import { type Child, div, fill, fitText, h } from "../dom.ts";
import { bytes } from "../model/binary.ts";
import type { Store } from "../model/store.ts";
import { pictureOf, toPNG } from "../plot/picture.ts";
import type { Scatter } from "../plot/scatter.ts";
import { lifetime, watch } from "../reactive.ts";
import { pageContents } from "./page-contents.ts";

function download(content: BlobPart | DataView, ending: string, type: string): void {
  const blob = new Blob([content instanceof DataView ? bytes(content) : content], { type });
  const href = URL.createObjectURL(blob);
  h("a", { href, download: `map.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The Export menu, and the place where it shows code or a failure. */
export function exportMenu(store: Store, map: Scatter): HTMLElement[] {
  const life = lifetime(), ticked = new Set<number>();
  const outcome = div("notices", { role: "status" }), clear = () => fill(outcome);
  const tell = (...content: Child[]) =>
    fill(outcome, div("notice", div("grow", content), iconButton("close", "Close", clear)));
  // Code that is on show must make the map that is on show.
  watch([store.frame, store.view], clear);

  /** Python may have been ahead of the screen, and takes a moment to come back. */
  const pause = async () => {
    await store.command("pause", {});
    const returning = () => !store.still.value && store.frame.value && !store.playing.value;
    while (returning() && !life.aborted) await new Promise(requestAnimationFrame);
    await map.rested();
  };
  const item = (text: string, action: () => Promise<unknown>) =>
    button(text, async () => {
      menu.open = false;
      if (!store.frame.value) return;
      // What is taken away is what is on screen.
      if (store.playing.value) await pause();
      summary.ariaBusy = "true";
      await action().catch((error: Error) => tell(error.message));
      summary.ariaBusy = "false";
    });
  const file = (
    text: string,
    ending: string,
    type: string,
    make: () => Promise<BlobPart | DataView>,
  ) => item(text, async () => download(await make(), ending, type));
  const picture = () => {
    const frame = store.frame.value!, { shapedBy } = frame;
    const caution = shapedBy === null ? "" : `; the label ${shapedBy} was used to make this map`;
    const title = fitText(frame) + caution;
    return pictureOf(map, title, store.colouring.value!, store.hollow.value.includes(1));
  };
  const copyCode = async () => {
    const code = await store.ask("code", {});
    // Browsers give no clipboard to a page that is served over plain http from another machine.
    const copied = await navigator.clipboard?.writeText(code).then(() => true, () => false);
    const needs = code.includes(" stands for ") ? ", once you give it what its comment names" : "";
    const words = `${copied ? "Copied. This makes" : "Copy this to make"} the same map${needs}:`;
    tell(words, h("pre", { tabindex: 0 }, code));
  };
  const items = (open: Signal<boolean>) => [
    file("PNG picture", "png", "image/png", () => picture().then(toPNG)),
    file("SVG picture", "svg", "image/svg+xml", picture),
    store.kernel && needsKernel(store, [
      file("CSV with coordinates", "csv", "text/csv", () => store.ask("csv", {})),
      item("Copy code", copyCode),
      file("Your work (.mds)", "mds", "application/octet-stream", () => store.ask("mds", {})),
      h("p.hint.aside", "The file holds the whole table. MDSWidget.load opens it."),
      file("Interactive HTML", "html", "text/html", () => store.ask("html", { more: [...ticked] })),
      pageContents(store, open, ticked),
    ]),
  ];
  const { element: menu, summary } = dropdown("Export", items);
  return [menu, outcome];
}
