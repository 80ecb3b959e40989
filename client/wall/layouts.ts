import type { SerializedDockview } from "dockview";
import { createEffect, createSignal, on } from "solid-js";
import * as v from "valibot";
import { MusterError } from "../../shared/error.ts";
import { isPhone } from "../ui/phone.ts";
import { createStored } from "../ui/stored.ts";
import type { Dock } from "./dock.ts";

const FIRST = "Main";

// Dockview checks the rest as it loads.
const Arrangement = v.custom<SerializedDockview>((value) => v.is(v.object({ panels: v.object({}) }), value));
const Layouts = v.object({
  current: v.string(),
  all: v.array(v.object({ name: v.string(), arrangement: v.optional(Arrangement) })),
});
type Layout = v.InferOutput<typeof Layouts>["all"][number];

/** A project's named arrangements of tiles. The current one follows every change, except on a phone. */
export function createLayouts(project: string, dock: Dock, exists: (tile: string) => boolean) {
  const stored = createStored(`layouts.${project}`, Layouts, { current: FIRST, all: [{ name: FIRST }] });
  const [current, setCurrent] = createSignal(stored.value().current);
  const names = () => stored.value().all.map(({ name }) => name);
  const change = (edit: (all: Layout[]) => Layout[]) =>
    stored.update(({ all }) => ({ current: current(), all: edit(all) }));
  let isOpen = false;

  function save() {
    if (!isOpen || isPhone()) return;
    const layout = { name: current(), arrangement: dock.api.toJSON() };
    change((all) =>
      all.some(({ name }) => name === layout.name)
        ? all.map((other) => (other.name === layout.name ? layout : other))
        : [...all, layout],
    );
  }
  dock.api.onDidLayoutChange(save);
  dock.api.onDidMaximizedGroupChange(() => queueMicrotask(save));

  function open(name = current()) {
    const arrangement = stored.value().all.find((layout) => layout.name === name)?.arrangement;
    setCurrent(name);
    try {
      if (arrangement) dock.load(arrangement);
      else dock.api.clear();
    } catch {
      // A layout is only a convenience: every agent is still in the sidebar.
      dock.api.clear();
    }
    for (const panel of dock.api.panels) if (!exists(panel.id)) panel.api.close();
    if (isPhone()) dock.makeStack();
    isOpen = true;
    save();
  }

  /** A window that is wide again gets its layout back, with the tiles that came meanwhile. */
  function followWidth() {
    if (!isOpen) return;
    const [tiles, active] = [dock.api.panels.map(({ id }) => id), dock.active()];
    open();
    for (const tile of tiles) dock.add(tile);
    dock.activate(active);
  }
  createEffect(on(isPhone, followWidth, { defer: true }));

  function takeName(name: string) {
    if (name === "") throw new MusterError("invalid", "A layout needs a name.");
    if (names().includes(name))
      throw new MusterError("refused", `There is already a layout named "${name}".`);
    setCurrent(name);
  }

  return {
    current,
    names,
    open,
    saveAs(name: string) {
      takeName(name);
      save();
    },
    rename(name: string) {
      const old = current();
      if (name === old) return;
      takeName(name);
      change((all) => all.map((layout) => (layout.name === old ? { ...layout, name } : layout)));
    },
    remove() {
      change((all) => all.filter(({ name }) => name !== current()));
      open(names()[0] ?? FIRST);
    },
  };
}
