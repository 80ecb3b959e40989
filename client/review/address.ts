import { batch, createEffect, createSignal, on, onCleanup } from "solid-js";
import { keepInAddress } from "../ui/address.ts";
import { showError } from "../ui/toasts.tsx";
import { openExcerpt } from "./Excerpt.tsx";
import type { Reading } from "./reading.ts";

// Scrolling passes files faster than browsers let an address change.
const SETTLED_MS = 150;

type Place = { file?: string; line?: string };

/** `?file=PATH` follows the reader, and `&line=N` leads to a line. Gives what to call when the reader moves. */
export function keepPlaceInAddress(reading: Reading) {
  const { cursor, files } = reading;
  const [place, setPlace] = createSignal<Place>({});
  const [hasMoved, setMoved] = createSignal(false);

  async function open({ file, line }: Place) {
    if (!file) return;
    const status = files.get(file)?.data().status;
    const number = Math.max(1, Math.floor(Number(line)) || 1);
    if (!status) {
      setPlace({});
      return openExcerpt(reading, file, number);
    }
    await reading.open(file, line ? { side: status === "deleted" ? "old" : "new", line: number } : undefined);
    cursor.focus();
  }

  keepInAddress({
    shown: () => ({ file: place().file, line: place().line, q: reading.filter() }),
    show({ q = "", ...asked }) {
      batch(() => [reading.setFilter(q), setPlace(asked), setMoved(false)]);
      open(asked).catch(showError);
    },
  });

  // Without its line, the same link can bring the reader back.
  createEffect(
    on([cursor.path, hasMoved], ([file, isFollowing]) => {
      if (!isFollowing && place().file) return;
      const isAtStart = !place().file && file === reading.listed()[0]?.path;
      const timer = setTimeout(() => isAtStart || setPlace({ file }), SETTLED_MS);
      onCleanup(() => clearTimeout(timer));
    }),
  );
  return () => setMoved(true);
}
