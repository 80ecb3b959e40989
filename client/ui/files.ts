import { createSignal } from "solid-js";
import { MusterError } from "../../shared/error.ts";
import { listen } from "./listen.ts";

export async function readText(file: File) {
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new MusterError("invalid", `${file.name} is not UTF-8 text. Save it as UTF-8.`, { cause });
  }
}

export const hasFiles = (data: DataTransfer | null) => data?.types.includes("Files") ?? false;

/**
 * Takes files that are dropped anywhere, since the browser would leave the app for one that misses.
 * Gives whether some are being dragged over the page.
 */
export function takeDroppedFiles(take: (files: [File, ...File[]]) => unknown) {
  const [isDragging, setDragging] = createSignal(false);
  listen("dragover", (event) => setDragging(hasFiles(event.dataTransfer)) && event.preventDefault());
  listen("dragleave", (event) => event.relatedTarget ?? setDragging(false));
  listen("drop", (event) => {
    setDragging(false);
    const [first, ...others] = event.dataTransfer?.files ?? [];
    if (!first) return;
    event.preventDefault();
    take([first, ...others]);
  });
  return isDragging;
}
