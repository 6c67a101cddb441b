const MOST_WAITING = 3;

/** Hands values on, one a screen refresh. A socket delivers frames in bursts of two or three. */
export class Pacer<T> {
  #waiting: T[] = [];
  #newest: T | undefined;
  #resting = true;

  constructor(private show: (value: T) => void) {}

  offer(value: T): void {
    if (value === this.#newest) return;
    this.#newest = value;
    this.#waiting = [...this.#waiting, value].slice(-MOST_WAITING);
    if (this.#resting) this.#next();
  }

  clear(): void {
    [this.#waiting, this.#newest] = [[], undefined];
  }

  #next(): void {
    const value = this.#waiting.shift();
    this.#resting = value === undefined;
    if (value === undefined) return;
    this.show(value);
    requestAnimationFrame(() => this.#next());
  }
}
