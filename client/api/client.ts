import { hc } from "hono/client";
import { untrack } from "solid-js";
import type { WebApp } from "../../server/http/web-app.ts";
import { answerOf } from "../../shared/answer.ts";
import { BUILD_PARAMETER } from "../../shared/build.ts";
import { MusterError } from "../../shared/error.ts";
import { MAX_FILE_BYTES } from "../../shared/limits.ts";
import { SOCKET_PROTOCOL } from "../../shared/project.ts";
import { build, fetchAsBuild } from "./contact.ts";
import { withPulse } from "./pulse.ts";
import { setToken, token } from "./token.ts";

// A tunnel or network that has gone may never refuse.
const PROBE_MS = 8000;

async function fetchPaired(url: RequestInfo | URL, init?: RequestInit) {
  const used = untrack(token);
  const headers = new Headers(init?.headers);
  if (used) headers.set("authorization", `Bearer ${used}`);
  const response = await fetchAsBuild(url, { ...init, headers });
  // A spent link says nothing about the token that this browser already has.
  if (response.status === 401 && used && used === token() && !String(url).endsWith("/pair")) setToken(null);
  return response;
}

export const { api } = hc<WebApp>(location.origin, { fetch: fetchPaired });

let probing: Promise<unknown> | undefined;

/** Makes a call only to learn how things stand, which a socket that fails cannot tell. */
export function probe() {
  probing ??= api.projects
    .$get(undefined, { init: { signal: AbortSignal.timeout(PROBE_MS) } })
    .catch(() => {})
    .finally(() => (probing = undefined));
  return probing;
}

export function openSocket(path: string) {
  const url = new URL(`/api/${path}`, location.origin.replace("http", "ws"));
  if (build) url.searchParams.set(BUILD_PARAMETER, build);
  return withPulse(new WebSocket(url, [SOCKET_PROTOCOL, untrack(token) ?? "none"]));
}

export function refuseIfTooLarge({ name, size }: File) {
  if (size > MAX_FILE_BYTES) throw new MusterError("invalid", `${name} is over the limit of 100 MB.`);
}

/** Saves a file outside the repository, and returns its path. */
export async function uploadAttachment(file: File) {
  refuseIfTooLarge(file);
  return (await answerOf(api.attachments.$post({ query: { name: file.name } }, { init: { body: file } })))
    .path;
}
