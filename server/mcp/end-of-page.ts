// CLIs cut a long answer by its bytes, and its cursor with it: Codex at about 40,000 and OpenCode at 51,200.
const PAGE_BYTES = 20_000;

/** Where the page that begins at `start` ends, which is never inside a character. */
export const endOfPage = (text: string, start: number) =>
  start +
  new TextEncoder().encodeInto(text.slice(start, start + PAGE_BYTES), new Uint8Array(PAGE_BYTES)).read;
