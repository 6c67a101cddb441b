import { button, icon, iconButton } from "../controls.ts";
import { div, fill, h } from "../dom.ts";
import { bytes } from "../model/binary.ts";
import { pictureOf, toPNG } from "../plot/picture.ts";
import type { Scatter } from "../plot/scatter.ts";
import type { Context } from "./context.ts";

function download(content: BlobPart, name: string, type: string): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The Export menu, and the place where it shows code or a failure. */
export function exportMenu({ life, store, colouring }: Context, map: Scatter) {
  const outcome = h("div", { class: "mds-notices", role: "status" });
  const tell = (...content: (Node | string)[]) =>
    fill(
      outcome,
      div(
        "notice",
        h("div", { class: "mds-grow" }, ...content),
        iconButton("close", "Close", () => fill(outcome)),
      ),
    );

  // Code that is on show must make the map that is on show.
  for (const signal of [store.frame, store.view]) signal.watch(() => fill(outcome), life);

  /** Python may have been ahead of the screen, and takes a moment to come back. */
  const pause = async () => {
    await store.command("pause", {});
    const returning = () => !store.still.value && store.frame.value && !store.status.value!.playing;
    while (returning() && !life.aborted) {
      await new Promise(requestAnimationFrame);
    }
    await map.rested();
  };
  const picture = () => {
    const { stress, estimate } = store.frame.value!;
    const title = `STRESS ${estimate ? "≈" : ""}${stress.toFixed(4)}`;
    return pictureOf(map, title, colouring.value!, store.hollow.value.includes(1));
  };
  const file = async (name: "csv" | "html") =>
    download(bytes(await store.source.ask(name, {})), `map.${name}`, `text/${name}`);
  const copyCode = async () => {
    const code = await store.source.ask("code", {});
    // Browsers give no clipboard to a page that is served over plain http from another machine.
    const copied = await navigator.clipboard?.writeText(code).then(() => true, () => false);
    tell(
      copied ? "Copied. This makes the same map:" : "Copy this to make the same map:",
      h("pre", { tabindex: 0 }, code),
    );
  };
  const actions: [string, () => Promise<unknown>, boolean][] = [
    [
      "PNG picture",
      async () => download(await toPNG(await picture()), "map.png", "image/png"),
      false,
    ],
    ["SVG picture", async () => download(await picture(), "map.svg", "image/svg+xml"), false],
    ["CSV with coordinates", () => file("csv"), true],
    ["Interactive HTML, with all columns", () => file("html"), true],
    ["Copy code", copyCode, true],
  ];
  const items = actions.filter(([, , needsKernel]) => store.kernel || !needsKernel).map((
    [text, action],
  ) =>
    button(text, async () => {
      menu.open = false;
      if (!store.frame.value) return;
      // What is taken away is what is on screen.
      if (store.status.value?.playing) await pause();
      summary.ariaBusy = "true";
      await action().catch((error: Error) => tell(error.message));
      summary.ariaBusy = "false";
    })
  );
  const summary = h("summary", { class: "mds-button", role: "button" }, "Export", icon("down"));
  const menu = h("details", { class: "mds-export" }, summary, div("items", ...items));
  menu.onkeydown = (event) => void (event.key === "Escape" && (menu.open = false));
  const closeIfOutside = (event: Event) => menu.open &&= event.composedPath().includes(menu);
  document.addEventListener("pointerdown", closeIfOutside, { signal: life, capture: true });
  return { menu, outcome };
}
