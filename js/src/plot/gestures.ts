import type { ReadonlySignal } from "@preact/signals-core";
import { svg } from "../dom.ts";
import type { Combine } from "../model/selection.ts";
import type { Tool } from "../model/store.ts";
import { effect } from "../reactive.ts";
import { inBox, inLasso, nearest, type Pixel } from "./picking.ts";
import type { Scatter } from "./scatter.ts";

const CLICK_PIXELS = 4;
const KEY_PAN_PIXELS = 40;
export const ZOOM_STEP = 1.5;

/** What a plot's owner does with the user's gestures. `how` is null when no key was held. */
interface Handlers {
  tool: ReadonlySignal<Tool>;
  brush(points: Uint8Array, how: Combine | null, done: boolean): void;
  click(point: number | null, how: Combine | null): void;
  /** Gives the function that puts the selection back as it is now. */
  remember(): () => void;
  hover?(found: { row: number; sharing: number } | null, event: PointerEvent): void;
}

export const held = (event: MouseEvent | KeyboardEvent): Combine | null =>
  event.altKey ? "subtract" : event.shiftKey ? "add" : null;

/** A plain drag selects. The wheel zooms only with Ctrl or ⌘, so the page still scrolls. */
export function attachGestures(plot: Scatter, label: string, handlers: Handlers): void {
  const { surface } = plot, outline = svg("path");
  surface.append(svg("svg", { class: "mds-outline" }, outline));
  Object.assign(surface, { tabIndex: 0, role: "application", ariaLabel: label });
  surface.ariaDescription = "Arrows pan, plus and minus zoom, 0 fits, Enter selects all in view.";
  effect(() => surface.dataset.tool = handlers.tool.value);

  const pixelOf = (event: MouseEvent): Pixel => {
    const box = surface.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };
  let drag:
    | { path: Pixel[]; tool: Tool; how: Combine | null; begun: boolean; again?: boolean }
    | null = null;

  let takeBack: (() => void) | null = null;

  const brush = (done: boolean) => {
    const { path, tool, how } = drag!, from = path[0], to = path.at(-1)!;
    const corners = tool === "lasso" ? path : [from, [to[0], from[1]], to, [from[0], to[1]]];
    outline.setAttribute("d", done ? "" : `M${corners.join("L")}Z`);
    const { xy, viewport } = plot;
    const rows = tool === "lasso" ? inLasso(xy, viewport, path) : inBox(xy, viewport, from, to);
    handlers.brush(rows, how, done);
  };

  surface.onpointerdown = (event) => {
    if (event.button > 1) return;
    surface.setPointerCapture(event.pointerId);
    const tool = event.button === 1 ? "pan" : handlers.tool.value;
    drag = { path: [pixelOf(event)], tool, how: held(event), begun: false };
    handlers.hover?.(null, event);
  };
  // The notebook would take a shift-click for a selection of cells.
  surface.onmousedown = (event) => {
    event.preventDefault();
    event.stopPropagation();
    // A double click fits the view, so its clicks must not change the selection.
    if (event.detail < 2) takeBack = handlers.remember();
    else if (drag) drag.again = true;
    surface.focus({ preventScroll: true, focusVisible: false } as FocusOptions);
  };
  surface.onpointermove = (event) => {
    const pixel = pixelOf(event);
    const claimed = surface.toggleAttribute("data-claimed", !drag && !!plot.claim(pixel));
    if (!drag) {
      return handlers.hover?.(claimed ? null : nearest(plot.xy, plot.viewport, pixel), event);
    }
    const [first, last] = [drag.path[0], drag.path.at(-1)!];
    drag.begun ||= Math.hypot(pixel[0] - first[0], pixel[1] - first[1]) > CLICK_PIXELS;
    if (!drag.begun) return;
    drag.path.push(pixel);
    if (drag.tool === "pan") {
      plot.look(plot.viewport.panned(pixel[0] - last[0], pixel[1] - last[1]));
    } else brush(false);
  };
  surface.onpointerup = surface.onpointercancel = (event) => {
    if (drag?.begun && drag.tool !== "pan") brush(true);
    else if (drag && !drag.begun && !drag.again && event.type === "pointerup") {
      const found = nearest(plot.xy, plot.viewport, drag.path[0]), own = plot.claim(drag.path[0]);
      if (own) own(event);
      else if (found || drag.tool !== "pan") handlers.click(found?.row ?? null, drag.how);
    }
    drag = null;
  };
  surface.onpointerleave = (event) => handlers.hover?.(null, event);
  surface.ondblclick = () => {
    takeBack?.();
    plot.look(null);
  };
  surface.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const turn = Math.max(-40, Math.min(40, event.deltaY * (event.deltaMode ? 16 : 1)));
    plot.look(plot.viewport.zoomed(Math.exp(-turn / 150), ...pixelOf(event)));
  }, { passive: false });

  surface.onkeydown = (event) => {
    const { viewport, xy } = plot, step = KEY_PAN_PIXELS;
    const actions: Record<string, () => void> = {
      ArrowLeft: () => plot.look(viewport.panned(step, 0)),
      ArrowRight: () => plot.look(viewport.panned(-step, 0)),
      ArrowUp: () => plot.look(viewport.panned(0, step)),
      ArrowDown: () => plot.look(viewport.panned(0, -step)),
      "+": () => plot.look(viewport.zoomed(ZOOM_STEP)),
      "=": () => plot.look(viewport.zoomed(ZOOM_STEP)),
      "-": () => plot.look(viewport.zoomed(1 / ZOOM_STEP)),
      "0": () => plot.look(null),
      Enter: () =>
        handlers.brush(inBox(xy, viewport, [0, 0], [viewport.width, viewport.height]), null, true),
      Escape: () => handlers.click(null, "replace"),
    };
    if (!Object.hasOwn(actions, event.key) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    actions[event.key]();
  };
}
