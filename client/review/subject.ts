import type { Code, OnWork, Work } from "../../shared/work.ts";

/** What each panel beside the diff is given. `code` follows the files, and `refresh` reads them again at once. */
export type Subject = { on: OnWork; work: Work; code: Code & { isDirty: boolean }; refresh(): void };

/** The path of a work's review screen, for `project.href`. With a file, it opens there. */
export function reviewPath(work: string, at?: { file: string; line?: number }) {
  const query = new URLSearchParams({ work, ...(at && { file: at.file, line: String(at.line ?? 1) }) });
  return `review?${query}`;
}
