import { answerOf } from "../../shared/answer.ts";

// The browser has begun to read the file by then.
const DOWNLOAD_MS = 60_000;

export function download(content: Blob, fileName: string) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

/** Saves what the server answers. A refusal is thrown, with the server's own words. */
export async function downloadAnswer(
  request: Promise<Pick<Response, "ok" | "status" | "json" | "blob">>,
  fileName: string,
) {
  const response = await request;
  if (!response.ok) await answerOf(request);
  download(await response.blob(), fileName);
}

export const exportJson = (named: { name: string }) =>
  download(
    new Blob([`${JSON.stringify(named, null, 2)}\n`], { type: "application/json" }),
    `${named.name}.json`,
  );
