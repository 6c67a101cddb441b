import { fill, hint } from "../dom.ts";
import type { Colouring } from "../model/protocol.ts";
import { effect, inTurn, type Signal, type Watchable } from "../model/signal.ts";
import type { Store } from "../model/store.ts";
import type { Tooltip } from "./tooltip.ts";

/** Between two answers while a run plays, which leaves the kernel time for the run. */
const REST_MS = 150;

/** What one view gives each of its panels. `life` ends when the panel leaves the page. */
export interface Context {
  life: AbortSignal;
  store: Store;
  tooltip: Tooltip;
  colouring: Signal<Colouring | undefined>;
}

/** Keep an element filled from answers. It dims while it waits, and shows any failure in words. */
export function answered(
  { life, store }: Context,
  element: HTMLElement,
  signals: Watchable[],
  render: () => Promise<unknown>,
): HTMLElement {
  effect(
    life,
    signals,
    inTurn(async () => {
      if (life.aborted) return;
      element.ariaBusy = "true";
      await render().catch((error: Error) => fill(element, hint(error.message)));
      element.ariaBusy = "false";
      if (store.status.value?.playing) await new Promise((go) => setTimeout(go, REST_MS));
    }),
  );
  return element;
}
