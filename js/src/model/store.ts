import { pack, unpack } from "./binary.ts";
import { Kernel } from "./kernel.ts";
import { Pacer } from "./pacer.ts";
import type { Colouring, Commands, Frame, Key, Model, State, View } from "./protocol.ts";
import { type Combine, Selection } from "./selection.ts";
import { inTurn, Signal } from "./signal.ts";
import { Source } from "./source.ts";

export type Tool = "box" | "lasso" | "pan";

export const newId = (): string => Math.random().toString(36).slice(2);

/** What all the views of one widget share. */
export class Store {
  readonly kernel: Kernel | null;
  readonly source: Source;
  readonly table;
  readonly data;
  readonly status;
  readonly controls;
  readonly earlier;
  readonly complaint;
  readonly rivals;
  /** The frame on screen, which after Pause need not be the last one received. */
  readonly frame = new Signal<Frame | undefined>(undefined);
  /** The frame, but only once the map has come to rest: what slow panels follow. */
  readonly still = new Signal<Frame | undefined>(undefined);
  readonly view: Signal<View | undefined>;
  readonly hollow = new Signal<Uint8Array>(new Uint8Array());
  /** Follows a drag as it goes; `chosen` changes when the drag ends. */
  readonly selection = new Signal(new Selection(new Uint8Array()));
  readonly chosen = new Signal(this.selection.value);
  readonly tool = new Signal<Tool>("box");
  readonly combine = new Signal<Combine>("replace");

  #model: Model;
  #origin = newId();
  #pausing = 0;
  #pacer = new Pacer<Frame>((frame) => this.frame.value = frame);
  /** While a change of ours is on its way it will land last, so what Python sends is out of date. */
  #inFlight = { view: 0, select: 0 };

  constructor(model: Model, live: boolean) {
    this.#model = model;
    this.kernel = live ? new Kernel(model) : null;
    this.source = new Source(this.kernel);
    this.#on("_data", () => this.source.load(model.get("_data")));
    this.table = this.#mirror("_table");
    this.data = this.#mirror("_data");
    this.status = this.#mirror("_status");
    this.controls = this.#mirror("_controls");
    this.earlier = this.#mirror("_earlier");
    this.complaint = this.#mirror("_complaint");
    this.rivals = model.get("_rivals");
    this.view = new Signal(model.get("_view") ?? undefined);
    this.#on("_view", () => this.#takeView());
    this.#on("_table", () => {
      const table = this.table.value;
      if (table) this.hollow.value = unpack(table.incomplete, table.rows);
      if (this.selection.value.mask.length !== this.size) this.#takeSelection();
      this.#takeFrame();
    });
    this.#on("_selection", () => this.#takeOthersSelection());
    this.#on("_status", () => this.#takeFrame());
    this.kernel?.health.watch(() => this.kernel!.health.value === "gone" && this.#strand());
    model.on("change:_frame", () => {
      const frame = model.get("_frame");
      if (frame) this.kernel?.notify({ type: "received", serial: frame.serial });
      this.#takeFrame();
    });
  }

  get size(): number {
    return this.table.value?.rows ?? 0;
  }

  #on(name: keyof State, listener: () => void): void {
    this.#model.on(`change:${name}`, listener);
    listener();
  }

  #mirror<K extends keyof State>(name: K): Signal<State[K] | undefined> {
    const signal = new Signal<State[K] | undefined>(undefined);
    this.#on(name, () => signal.value = this.#model.get(name) ?? undefined);
    return signal;
  }

  #takeFrame(): void {
    const frame = this.#model.get("_frame"), status = this.status.value;
    const fits = frame?.xy.byteLength === 8 * this.size;
    if (!fits || status?.playing) this.still.value = undefined;
    if (!fits) this.frame.value = undefined;
    if (fits && status?.playing && !this.#pausing) return this.#pacer.offer(frame);
    this.#pacer.clear();
    if (!fits || this.#pausing) return;
    const wanted = !status || status.target === frame.number;
    if (wanted || !this.frame.value) this.frame.value = frame;
    if (wanted) this.still.value = frame;
  }

  /** A run whose kernel is gone has come to rest, though nobody is left to say so. */
  #strand(): void {
    this.#pacer.clear();
    const status = this.status.value, frame = this.frame.value;
    if (status) this.status.value = { ...status, playing: false, target: frame?.number ?? 0 };
    this.still.value = frame;
  }

  #takeView(): void {
    const view = this.#model.get("_view");
    if (view && !this.#inFlight.view && JSON.stringify(view) !== JSON.stringify(this.view.value)) {
      this.view.value = view;
    }
  }

  #takeOthersSelection(): void {
    const ours = this.#model.get("_selection")?.origin === this.#origin;
    if (!ours && !this.#inFlight.select) this.#takeSelection();
  }

  #takeSelection(): void {
    const bits = this.#model.get("_selection")?.bits;
    const fits = bits?.byteLength === (this.size + 7) >> 3;
    const selection = new Selection(fits ? unpack(bits, this.size) : new Uint8Array(this.size));
    this.selection.value = this.chosen.value = selection;
  }

  /** Resolves once Python has obeyed, or is known to be gone. */
  async command<C extends keyof Commands>(
    name: C,
    given: Commands[C],
    buffers?: ArrayBuffer[],
  ): Promise<void> {
    const at = this.status.value?.playing ? this.frame.value?.number ?? null : null;
    // The map stops under the user's finger, whatever frames are still on their way.
    const stops = Number(name === "pause" || name === "step");
    this.#pausing += stops;
    if (stops) this.#pacer.clear();
    const message = { type: "command", name, at, arguments: given };
    await this.kernel?.request(message, buffers).catch(() => {});
    this.#pausing -= stops;
    if (stops) this.#takeFrame();
  }

  /** Send what the screen shows ahead of Python, and then catch up with what was set meanwhile. */
  async #ahead<C extends "view" | "select">(name: C, given: Commands[C], buffers?: ArrayBuffer[]) {
    this.#inFlight[name]++;
    await this.command(name, given, buffers);
    this.#inFlight[name]--;
    // A page and a comparison keep their view and selection here alone.
    if (!this.status.value || this.kernel!.health.value === "gone") return;
    name === "view" ? this.#takeView() : this.#takeOthersSelection();
  }

  select(selection: Selection): void {
    // Sent first, so that Python knows the selection by the time a panel asks about it.
    this.#ahead("select", { size: this.size, origin: this.#origin }, [pack(selection.mask)]);
    this.selection.value = this.chosen.value = selection;
  }

  clearSelection(): void {
    this.select(Selection.of(this.size, []));
  }

  changeView(view: Partial<View>): void {
    this.#ahead("view", { view });
    this.view.value = { ...this.view.value!, ...view };
  }

  /** The colouring that one of the view's keys names, kept up to date. */
  colouring(life: AbortSignal, which: "colour" | "linkedColour"): Signal<Colouring | undefined> {
    const signal = new Signal<Colouring | undefined>(undefined);
    let key: Key | undefined;
    const fetch = inTurn(async () => {
      const unused = which === "linkedColour" && this.view.value?.linked !== "map";
      if (key === undefined || unused) return;
      const colouring = await this.source.ask("colouring", { key }).catch(() => undefined);
      if (colouring?.codes.byteLength === this.size) signal.value = colouring;
    });
    let linked: string | undefined;
    const follow = () => {
      const view = this.view.value;
      if (view?.[which] === key && view?.linked === linked) return;
      [key, linked] = [view?.[which], view?.linked];
      fetch();
    };
    this.view.watch(follow, life);
    this.data.watch(fetch, life);
    this.frame.watch(() => key === "(error)" && fetch(), life);
    follow();
    return signal;
  }
}
