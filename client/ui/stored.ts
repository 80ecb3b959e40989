import { createSignal } from "solid-js";
import * as v from "valibot";

/** A value that this browser keeps. One that does not fit its schema gives way to the default. */
export function createStored<Value>(name: string, schema: v.GenericSchema<unknown, Value>, initial: Value) {
  const key = `muster.${name}`;
  function read() {
    const stored = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), localStorage.getItem(key));
    return stored.success ? stored.output : initial;
  }
  const [value, setValue] = createSignal(read());

  function set(next: Value) {
    setValue(() => next);
    localStorage.setItem(key, JSON.stringify(next));
  }

  return {
    value,
    set,
    read,
    /** It starts from what is stored, so that it keeps what another tab has written. */
    update: (change: (stored: Value) => Value) => set(change(read())),
    /** Takes in what other tabs store, for as long as the page lives. */
    followOtherTabs: () =>
      addEventListener("storage", (event) => (event.key ?? key) === key && setValue(() => read())),
  };
}
