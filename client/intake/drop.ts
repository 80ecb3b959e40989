import { createSignal } from "solid-js";
import { hasFiles } from "../ui/files.ts";
import { isInForm, listen } from "../ui/listen.ts";

type Takers = { text(text: string): void; files(files: File[]): unknown };

/** Takes what is pasted or dropped anywhere outside a form. Gives whether something is being dragged over it. */
export function takeArrivals(take: Takers) {
  const [isDragging, setDragging] = createSignal(false);
  let isFromPage = false;

  function isForScreen(target: EventTarget | null, data: DataTransfer | null) {
    const isTaken = target instanceof Element && target.closest("[data-takes-files]");
    if (isTaken || document.querySelector("dialog[open]")) return false;
    return hasFiles(data) || (!isInForm(target) && data?.types.includes("text/plain") === true);
  }

  function receive(event: Event, data: DataTransfer | null) {
    if (!data || !isForScreen(event.target, data)) return;
    event.preventDefault();
    const text = data.getData("text/plain");
    // A word processor copies a picture of its text too.
    const files = [...data.files].filter(({ type }) => !(text && type.startsWith("image/")));
    if (files.length > 0) take.files(files);
    else if (text.trim()) take.text(text);
  }

  listen("paste", (event) => isInForm(event.target) || receive(event, event.clipboardData));
  listen("dragstart", () => {
    isFromPage = true;
  });
  listen("dragend", () => {
    isFromPage = false;
  });
  listen("dragover", (event) => {
    setDragging(!isFromPage && isForScreen(event.target, event.dataTransfer));
    if (isDragging() || hasFiles(event.dataTransfer)) event.preventDefault();
  });
  listen("dragleave", (event) => event.relatedTarget ?? setDragging(false));
  listen("drop", (event) => {
    setDragging(false);
    // Otherwise the browser would leave the app to show the file.
    if (hasFiles(event.dataTransfer)) event.preventDefault();
    if (!isFromPage) receive(event, event.dataTransfer);
  });
  return isDragging;
}
