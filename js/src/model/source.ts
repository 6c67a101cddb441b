import { pack } from "./binary.ts";
import type { Kernel } from "./kernel.ts";
import { type Data, ERROR, type Questions, type RowTexts } from "./protocol.ts";

type Name = keyof Questions;
type Arguments<Q extends Name> = Questions[Q][0];
type Answer<Q extends Name> = Questions[Q][1];

const MOST_REMEMBERED = 12;

/** Where panels get their data: from what is embedded if it is there, and else from the kernel. */
export class Source {
  #data: Data | undefined;
  #kernel: Kernel | null;
  #remembered = new Map<string, Promise<unknown>>();

  constructor(kernel: Kernel | null) {
    this.#kernel = kernel;
  }

  load(data: Data | undefined): void {
    this.#data = data;
    this.#remembered.clear();
  }

  ask<Q extends Name>(name: Q, given: Arguments<Q>): Promise<Answer<Q>> {
    const embedded = this.#data && this.#embedded(this.#data, name, given);
    if (embedded) return Promise.resolve(embedded as Answer<Q>);
    if (!this.#kernel) return Promise.reject(new Error("This page has no kernel to ask."));
    const message = { type: "ask", name, arguments: given };
    const lasting = name === "axis" ||
      (name === "colouring" && !Object.values(given).includes(ERROR));
    if (!lasting) return this.#kernel.request(message);

    const key = JSON.stringify(message);
    const answer = this.#remembered.get(key) ?? this.#kernel.request(message);
    answer.catch(() => this.#remembered.delete(key));
    this.#remembered.set(key, answer);
    if (this.#remembered.size > MOST_REMEMBERED) {
      this.#remembered.delete(this.#remembered.keys().next().value!);
    }
    return answer as Promise<Answer<Q>>;
  }

  #embedded(data: Data, name: Name, given: Arguments<Name>): unknown {
    const { key, column, positions, text } = given as Partial<
      Arguments<"colouring"> & Arguments<"axis"> & Arguments<"rows"> & Arguments<"search">
    >;
    const some = <T>(all: T[]) => positions!.map((row) => all[row]);
    const kernelless = !this.#kernel || this.#kernel.health.value === "gone";
    switch (name) {
      case "colouring":
        return data.colourings[String(key)];
      case "axis":
        return data.axes[String(column)];
      case "names":
        return data.names && some(data.names);
      case "rows":
        return data.rows && { index: some(data.rows.index), cells: data.rows.cells.map(some) };
      case "search":
        return kernelless && data.rows && search(data.rows, text!);
    }
  }
}

/** Without a kernel there is only the cells' text: a number must be equal, and words contained. */
function search({ index, cells }: RowTexts, text: string): DataView {
  const wanted = text.trim().toLowerCase(), found = new Uint8Array(index.length);
  for (const column of wanted ? [index, ...cells] : []) {
    column.forEach((cell, row) => {
      if (cell === null) return;
      if (isNaN(+cell) ? cell.toLowerCase().includes(wanted) : +cell === +wanted) found[row] = 1;
    });
  }
  return new DataView(pack(found));
}
