import { For } from "solid-js";
import { createFetched } from "../api/fetched.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { showError } from "../ui/toasts.tsx";
import { usePlaceEntries } from "../worktrees/places.ts";
import type { Reading } from "./reading.ts";

const AROUND = 12;
const SHOWN_CHARS = 500;

/** A finding may point into a file that the change does not touch. */
export const openExcerpt = ({ files, code, work }: Reading, file: string, line: number) =>
  openDialog((close) => {
    const first = Math.max(1, line - AROUND);
    const lines = createFetched(
      () => file,
      async () =>
        (await files.readText(code().tree, file))
          .replace(/\r?\n$/, "")
          .split(/\r?\n/)
          .slice(first - 1, line + AROUND),
    );
    const places = usePlaceEntries()({ work: work().key, file, line });
    async function take(act: () => unknown) {
      close();
      await act();
    }
    return (
      <Dialog title={`${file}:${line}`} class="review-excerpt" onClose={close}>
        <p class="dim">This file is not changed in the diff.</p>
        <Loaded from={lines}>
          {(texts) => (
            <div class="listing">
              <For each={texts()}>
                {(text, at) => (
                  <div class="diff-row" classList={{ selected: first + at() === line }}>
                    <div class="diff-half">
                      <span class="diff-number" data-number={first + at()} />
                      <code>{text.length > SHOWN_CHARS ? `${text.slice(0, SHOWN_CHARS)}…` : text}</code>
                    </div>
                  </div>
                )}
              </For>
            </div>
          )}
        </Loaded>
        <div class="line">
          {places.map(({ label, act }) => (
            <button type="button" class="button" onClick={() => take(act).catch(showError)}>
              {label}
            </button>
          ))}
        </div>
      </Dialog>
    );
  });
