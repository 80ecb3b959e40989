import { createSignal } from "solid-js";
import { BUILD_NAME, MISMATCH_STATUS, type Mismatch } from "../../shared/build.ts";
import { MusterError } from "../../shared/error.ts";

/** Why no call of this page can succeed. `refused`: the server does not answer at this origin. */
export type Trouble = "down" | "refused" | Mismatch;

const DOWN = 'Muster is not running. Run "muster", then try again.';
const FORBIDDEN = 403;
const BAD_GATEWAY = 502;

/** Undefined in development. */
export const build = document.querySelector<HTMLMetaElement>(`meta[name=${BUILD_NAME}]`)?.content;

const [trouble, setTrouble] = createSignal<Trouble>();
const [hasBeenServed, setServed] = createSignal(false);
let lastWord: Response | undefined;

export { hasBeenServed, trouble };

/** An old page stays one, whatever a slower call goes on to report. */
export function noteContact(found?: Trouble) {
  if (!found) setServed(true);
  setTrouble((before) => (before === "old-page" ? before : found));
}

async function troubleIn(response: Response): Promise<Trouble | undefined> {
  const isMusters = response.headers.get("content-type")?.includes("json");
  if (!isMusters) return response.status >= BAD_GATEWAY ? "down" : undefined;
  if (response.status === MISMATCH_STATUS) return (await response.clone().json()).mismatch;
  return response.status === FORBIDDEN ? "refused" : undefined;
}

/** Sends a call as this build, and learns from the answer. A page that was told that it is old sends no more. */
export async function fetchAsBuild(url: RequestInfo | URL, init: RequestInit & { headers: Headers }) {
  if (lastWord) return lastWord.clone();
  if (build) init.headers.set(BUILD_NAME, build);
  const response = await fetch(url, init).catch((cause) => {
    if (cause.name !== "AbortError") noteContact("down");
    throw new MusterError("unavailable", DOWN, { cause });
  });
  const found = await troubleIn(response);
  if (found === "old-page") lastWord = response.clone();
  noteContact(found);
  if (found === "down") throw new MusterError("unavailable", DOWN);
  return response;
}
