import { computed, type ReadonlySignal, signal } from "@preact/signals-core";
import { newId } from "../dom.ts";
import { inTurn, watch } from "../reactive.ts";
import { type Answer, answersFrom, type Arguments } from "./answers.ts";
import { asText, unpack } from "./binary.ts";
import { Kernel, type Model, PATIENCE_MS } from "./kernel.ts";
import { Pacer } from "./pacer.ts";
import type {
  ColouringData,
  Commands,
  Frame,
  Key,
  Questions,
  State,
  ViewSettings,
} from "./protocol.ts";
import { ERROR } from "./protocol.ts";
import { type Combine, Selection } from "./selection.ts";

export type Drawn = ColouringData & { key: Key };
export type Tool = "box" | "lasso" | "pan";

/** What all the views of one widget share. */
export class Store {
  readonly kernel: Kernel | null;
  readonly rivals;
  readonly table = signal<State["_table"]>();
  readonly data = signal<State["_data"]>();
  readonly status = signal<State["_status"]>();
  readonly controls = signal<State["_controls"]>();
  readonly earlier = signal<State["_earlier"]>();
  readonly notice = signal<State["_notice"]>();
  /** Whether there was a kernel, which has stopped. */
  readonly stranded = computed((): boolean => this.kernel?.health.value === "gone");
  readonly playing = computed(() => this.status.value?.playing ?? false);
  /** The frame on screen, which after Pause need not be the last one received. */
  readonly frame = signal<Frame>();
  /** The frame, but only once the map has come to rest: what slow panels follow. */
  readonly still = signal<Frame>();
  readonly view = signal<ViewSettings>();
  readonly colouring;
  readonly linkedColouring;
  /** What the map's colours are of. The view's wish becomes this only once it is drawn. */
  readonly colourKey = computed((): Key => this.colouring.value?.key ?? null);
  readonly hollow = computed(() =>
    this.table.value ? unpack(this.table.value.incomplete, this.size) : new Uint8Array()
  );
  /** Follows a drag as it goes; `chosen` changes when the drag ends. */
  readonly selection = signal(new Selection(new Uint8Array()));
  readonly chosen = signal(this.selection.value);
  readonly tool = signal<Tool>("box");
  readonly combine = signal<Combine>("replace");

  #answers = computed(() => answersFrom(this.kernel, this.data.value, () => this.table.value!));
  #origin = newId();
  #pausing = 0;
  #pacer = new Pacer<Frame>((frame) => this.frame.value = frame);
  /** While a change of ours is on its way it will land last, so what Python sends is out of date. */
  #inFlight = { view: 0, select: 0 };

  constructor(private model: Model, live: boolean) {
    this.kernel = live ? new Kernel(model) : null;
    this.rivals = model.get("_rivals");
    for (const name of ["table", "data", "status", "controls", "earlier", "notice"] as const) {
      this.#on(`_${name}`, () => this[name].value = (model.get(`_${name}`) ?? undefined) as never);
    }
    this.#on("_view", () => this.#takeView());
    this.#on("_table", () => {
      if (this.selection.value.mask.length !== this.size) this.#takeSelection();
      this.#takeFrame();
    });
    this.#on("_selection", () => this.#takeOthersSelection());
    this.#on("_status", () => this.#takeFrame());
    this.kernel?.health.subscribe((health) => health === "gone" && this.#strand());
    this.colouring = this.#colouring(() => this.view.value?.colour);
    this.linkedColouring = this.#colouring(() =>
      this.view.value?.linked === "map" ? this.view.value.linkedColour : undefined
    );
    model.on("change:_frame", () => {
      const frame = model.get("_frame");
      if (frame) this.kernel?.notify({ type: "received", serial: frame.serial });
      this.#takeFrame();
    });
  }

  get size(): number {
    return this.table.value?.rows ?? 0;
  }

  /** Each column's position and name, for a menu. */
  get columnNames(): [number, string][] {
    return this.table.value?.columns.map(({ name }, at) => [at, name]) ?? [];
  }

  #on(name: keyof State, listener: () => void): void {
    this.model.on(`change:${name}`, listener);
    listener();
  }

  #takeFrame(): void {
    const frame = this.model.get("_frame") ?? undefined, status = this.status.value;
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
    const view = this.model.get("_view");
    if (view && !this.#inFlight.view && JSON.stringify(view) !== JSON.stringify(this.view.value)) {
      this.view.value = view;
    }
  }

  #takeOthersSelection(): void {
    const ours = this.model.get("_selection")?.origin === this.#origin;
    if (!ours && !this.#inFlight.select) this.#takeSelection();
  }

  #takeSelection(): void {
    const bits = this.model.get("_selection")?.bits;
    const fits = bits?.byteLength === (this.size + 7) >> 3;
    const selection = new Selection(fits ? unpack(bits, this.size) : new Uint8Array(this.size));
    this.selection.value = this.chosen.value = selection;
  }

  ask<Q extends keyof Questions>(name: Q, given: Arguments<Q>): Promise<Answer<Q>> {
    return this.#answers.peek().ask(name, given);
  }

  /** Resolves once Python has obeyed, or is known to be gone. */
  async command<C extends keyof Commands>(name: C, given: Commands[C]) {
    const at = this.status.value?.playing ? this.frame.value?.number ?? null : null;
    // The map stops under the user's finger, whatever frames are still on their way.
    const stops = Number(name === "pause" || name === "step");
    this.#pausing += stops;
    if (stops) this.#pacer.clear();
    const message = { type: "command", name, at, arguments: given } as const;
    await this.kernel?.request(message).catch(() => {});
    this.#pausing -= stops;
    if (stops) this.#takeFrame();
  }

  /** For a control that then shows what is in force: a busy kernel is not waited for. */
  async attempt<C extends keyof Commands>(name: C, given: Commands[C]) {
    await Promise.race([
      this.command(name, given),
      new Promise((go) => setTimeout(go, PATIENCE_MS)),
    ]);
  }

  /** Send what the screen shows ahead of Python, and then catch up with what was set meanwhile. */
  async #ahead<C extends "view" | "select">(name: C, given: Commands[C]) {
    this.#inFlight[name]++;
    await this.command(name, given);
    this.#inFlight[name]--;
    // A page and a comparison keep their view and selection here alone.
    if (!this.status.value || this.stranded.value) return;
    name === "view" ? this.#takeView() : this.#takeOthersSelection();
  }

  select(selection: Selection, back = false): void {
    // Sent first, so that Python knows the selection by the time a panel asks about it.
    const bits = asText(selection.mask);
    this.#ahead("select", { size: this.size, origin: this.#origin, bits, back });
    this.selection.value = this.chosen.value = selection;
  }

  /** Select some rows, which `how` or else the user's setting combines with those before. */
  pick(rows: Uint8Array, how?: Combine | null): void {
    this.select(this.chosen.value.combined(rows, how ?? this.combine.value));
  }

  /** Gives the function that puts the selection back as it is now. */
  remember(): () => void {
    const before = this.chosen.value;
    return () => void (before !== this.chosen.value && this.select(before, true));
  }

  /** Whether an answer can be had: from the kernel, or without it. */
  canAsk<Q extends keyof Questions>(name: Q, given: Arguments<Q>): boolean {
    return (this.kernel && !this.stranded.value) ||
      this.#answers.value.knows(name, given);
  }

  changeView(view: Partial<ViewSettings>): void {
    this.#ahead("view", { view });
    this.view.value = { ...this.view.value!, ...view };
  }

  /** The colouring that a key names, kept up to date. */
  #colouring(wanted: () => Key | undefined): ReadonlySignal<Drawn | undefined> {
    const key = computed(wanted), found = signal<Drawn>();
    const fetch = inTurn(async () => {
      const asked = key.value;
      if (asked === undefined) return;
      const colouring = await this.ask("colouring", { key: asked }).catch(() => undefined);
      if (colouring?.codes.byteLength === this.size) found.value = { ...colouring, key: asked };
    });
    watch(
      [key, this.data, computed(() => key.value === ERROR && this.frame.value), this.table],
      fetch,
    );
    return found;
  }
}
