/** A value that tells its watchers when it changes. */
export class Signal<T> {
  #value: T;
  #watchers = new Set<() => void>();

  constructor(value: T) {
    this.#value = value;
  }

  get value(): T {
    return this.#value;
  }

  set value(value: T) {
    if (value === this.#value) return;
    this.#value = value;
    for (const watcher of [...this.#watchers]) watcher();
  }

  watch(watcher: () => void, life?: AbortSignal): void {
    this.#watchers.add(watcher);
    life?.addEventListener("abort", () => this.#watchers.delete(watcher));
  }
}

export type Watchable = Pick<Signal<unknown>, "watch">;

/** Run now, and again whenever one of the signals changes, for as long as `life` lasts. */
export function effect(life: AbortSignal, signals: Watchable[], run: () => void): void {
  for (const signal of signals) signal.watch(run, life);
  run();
}

/** A task that never overlaps itself: calls made while it runs become one more run after it. */
export function inTurn(task: () => Promise<unknown>): () => void {
  let running = false, wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await task();
      }
    } finally {
      running = false;
    }
  };
}
