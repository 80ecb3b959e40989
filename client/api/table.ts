import { batch, createMemo, createSignal, getListener, onCleanup, untrack } from "solid-js";
import { createStore, reconcile } from "solid-js/store";

const createTrigger = () => createSignal<void>(undefined, { equals: false });

/** Keeps the value from being collected until the computation that asked for it runs again or ends. */
function hold<Value>(value: Value) {
  if (getListener()) onCleanup(() => value);
  return value;
}

/**
 * Rows by id, of which there may be months. A store costs many times its row, so a row has one only while the page
 * uses it. A change to the field `restless` alone does not reach `plain` and `peek`.
 */
export function createTable<Row extends { id: string }>(restless?: keyof Row & string) {
  type Cell = ReturnType<typeof createStore<{ row?: Row; revision: number }>>;
  let sent = new Map<string, Row>();
  const revisions = new Map<string, number>();
  const cells = new Map<string, WeakRef<Cell>>();
  const collected = new FinalizationRegistry((id: string) => cells.get(id)?.deref() || cells.delete(id));
  /** Whoever has kept a row must go on hearing of its changes. */
  const cellsInUse = new WeakMap<Row, Cell>();
  let everyRow: WeakRef<Row[]> | undefined;
  const [watchIds, changedIds] = createTrigger();
  const [watchRows, changedRows] = createTrigger();

  // A store writes into the object that it is given.
  const contentOf = (id: string) => ({
    row: structuredClone(sent.get(id)),
    revision: revisions.get(id) ?? 0,
  });
  const refresh = (id: string) =>
    cells
      .get(id)
      ?.deref()?.[1](reconcile(contentOf(id)));
  const outlineOf = (row: Row | undefined) => JSON.stringify(restless ? { ...row, [restless]: 0 } : row);

  function cellOf(id: string) {
    const known = cells.get(id)?.deref();
    if (known) return known;
    const cell: Cell = createStore<Cell[0]>(contentOf(id));
    cells.set(id, new WeakRef(cell));
    collected.register(cell, id);
    return cell;
  }

  function rowIn(cell: Cell) {
    const { row } = cell[0];
    if (row) cellsInUse.set(row, cell);
    return row;
  }

  function changeIds() {
    everyRow = undefined;
    changedIds();
  }

  return {
    /** The row keeps its identity, and a change redraws only what shows that field. */
    get: (id: string | null | undefined) => (id ? rowIn(hold(cellOf(id))) : undefined),

    /** Rises with each change to the row, also one to a field that the page is not sent. */
    revision: (id: string) => hold(cellOf(id))[0].revision,

    /** Every row as `get` gives it. To search or count many, use `plain`. */
    all() {
      watchIds();
      const rows =
        everyRow?.deref() ?? untrack(() => [...sent.keys()].flatMap((id) => rowIn(cellOf(id)) ?? []));
      everyRow = new WeakRef(rows);
      return hold(rows);
    },

    /** Every row as it was sent. A changed row is a new object, and any change runs the caller again. */
    plain: createMemo(() => {
      watchRows();
      return [...sent.values()];
    }),

    /** One row as `plain` gives it. */
    peek(id: string | null | undefined) {
      watchRows();
      return id ? sent.get(id) : undefined;
    },

    put: (row: Row) =>
      batch(() => {
        const before = sent.get(row.id);
        sent.set(row.id, row);
        revisions.set(row.id, (revisions.get(row.id) ?? 0) + 1);
        refresh(row.id);
        if (!before) changeIds();
        if (outlineOf(before) !== outlineOf(row)) changedRows();
      }),

    reset: (rows: Row[]) =>
      batch(() => {
        const before = sent;
        sent = new Map(rows.map((row) => [row.id, row]));
        for (const id of cells.keys()) refresh(id);
        if (before.size !== sent.size || rows.some(({ id }) => !before.has(id))) changeIds();
        changedRows();
      }),
  };
}
