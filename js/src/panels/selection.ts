import { button, choice, iconButton, idle, Menu, singleButton } from "../controls.ts";
import { count, div, fill, h, hint, plural, refill, section } from "../dom.ts";
import { unpack } from "../model/binary.ts";
import { GROUPS } from "../model/protocol.ts";
import { effect, Signal } from "../model/signal.ts";
import { answered, type Context } from "./context.ts";
import { findings } from "./findings.ts";

const PAGE = 10;
const MOST_COLUMNS = 60;

/** Choosing rows, seeing them, and doing things with them. */
export function selectionPanel(context: Context): HTMLElement {
  const live = context.store.kernel !== null;
  return div(
    "sections",
    div("section", chooser(context), live && actions(context)),
    ...(live ? findings(context) : []),
    rowsTable(context),
    live && labelling(context),
  );
}

function form(
  label: string,
  placeholder: string,
  action: string,
  submit: (text: string) => unknown,
) {
  const input = h("input", { class: "mds-text mds-grow", "aria-label": label, placeholder });
  const go = () => submit(input.value);
  input.onkeydown = (event) => void (event.key === "Enter" && go());
  return div("row", input, button(action, go));
}

function chooser({ life, store }: Context): HTMLElement {
  const outcome = h("p", { class: "mds-hint", role: "status" });
  const search = form("Search for a value", "Search for any value", "Find", async (text) => {
    try {
      const found = unpack(await store.source.ask("search", { text }), store.size);
      if (!found.includes(1)) return fill(outcome, `No row holds “${text}”.`);
      store.select(store.chosen.value.combined(found, store.combine.value));
    } catch (error) {
      fill(outcome, (error as Error).message);
    }
  });
  const clear = button("Clear", () => store.clearSelection(), "Select nothing");
  effect(life, [store.chosen], () => {
    clear.disabled = !store.chosen.value.count;
    fill(
      outcome,
      clear.disabled &&
        "Drag on a plot, or click a point or the legend. Shift adds, Alt subtracts.",
    );
  });
  const modes = choice(life, "What a new selection does", store.combine, [
    ["replace", button("New", idle)],
    ["add", button("Add", idle)],
    ["subtract", button("Subtract", idle)],
  ]);
  return div("stack", search, div("row", modes, clear), outcome);
}

function actions({ life, store }: Context): HTMLElement {
  const withSelection = div(
    "stack",
    div(
      "row",
      singleButton("Map only these", () => store.command("narrow", { keep: true })),
      singleButton("Leave these out", () => store.command("narrow", { keep: false })),
    ),
    form("Name for the selection", "Name these rows", "Make group", async (name) => {
      await store.command("group", { name });
      if (name.trim()) store.changeView({ colour: GROUPS });
    }),
  );
  const groups = div("row");
  effect(life, [store.chosen, store.data], () => {
    withSelection.hidden = !store.chosen.value.count;
    const chips = (store.data.value?.groups ?? []).map(({ name, rows }) =>
      div(
        "chip",
        button(`${name} (${count(rows)})`, () =>
          store.command("recall", { name }), "Select this group"),
        iconButton("close", `Remove the group ${name}`, () =>
          store.command("ungroup", { name })),
      )
    );
    refill(groups, ...chips);
  });
  return div("stack", withSelection, groups);
}

function rowsTable(context: Context): HTMLElement {
  const { life, store } = context, first = new Signal(0), body = div("figure");
  const element = section("Selected rows", body);
  element.classList.add("mds-wide");
  store.chosen.watch(() => first.value = 0, life);
  answered(context, body, [store.chosen, store.data, first], async () => {
    const chosen = store.chosen.value, start = first.value, positions = chosen.rows(PAGE, start);
    element.hidden = !positions.length;
    if (!positions.length) return;
    const { index, cells } = await store.source.ask("rows", { positions });
    const columns = store.table.value!.columns.slice(0, MOST_COLUMNS),
      more = cells.length - columns.length;
    const cell = (text: string | null) =>
      h("td", { "data-missing": text === null }, text ?? "missing");
    const lines = index.map((label, row) =>
      h("tr", {}, h("th", { scope: "row" }, label), ...columns.map((_, at) => cell(cells[at][row])))
    );
    const head = h(
      "tr",
      {},
      h("td"),
      ...columns.map(({ name }) => h("th", { scope: "col" }, name)),
    );
    const earlier = iconButton("up", "Earlier rows", () => first.value = start - PAGE);
    const later = iconButton("down", "Later rows", () => first.value = start + PAGE);
    [earlier.disabled, later.disabled] = [start === 0, start + PAGE >= chosen.count];
    const span = `${count(start + 1)} to ${count(start + positions.length)} of ${
      plural(chosen.count, "row")
    }`;
    refill(
      body,
      h(
        "div",
        { class: "mds-scroll", tabindex: 0 },
        h("table", {}, h("thead", {}, head), h("tbody", {}, ...lines)),
      ),
      div("row", hint(span + (more > 0 ? `; ${count(more)} more columns` : "")), earlier, later),
    );
  });
  return element;
}

function labelling({ life, store }: Context): HTMLElement {
  type Naming = number | string | null;
  const menu = new Menu<Naming>(
    "Label points with",
    (naming) => store.command("names", { naming }),
  );
  effect(life, [store.data, store.table], () => {
    const naming = store.data.value?.naming ?? null;
    const options: [Naming, string][] = [[null, "(nothing)"], ["index", "(the index)"]];
    if (naming === "given") options.push(["given", "(the given names)"]);
    for (const [at, { name }] of store.table.value?.columns.entries() ?? []) {
      options.push([at, name]);
    }
    menu.show(options, naming);
  });
  return div("section", h("label", { class: "mds-inline" }, "Label points with", menu.element));
}
