import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, messageOf } from "../../shared/error.ts";
import type { Site } from "./addresses.ts";
import { ForgeError, failure, limited, notAnApi, reasonIn, unreachable, withResponse } from "./failures.ts";
import type { Login } from "./logins.ts";
import { fetchByProxy } from "./proxy.ts";

export const PER_PAGE = 100;

const askedSeconds = Number(process.env.MUSTER_FORGE_TIMEOUT);
/** How long a forge may be silent. */
export const ANSWER_MS = askedSeconds > 0 && askedSeconds <= 3600 ? Math.ceil(askedSeconds * 1000) : 30_000;
const RETRY_MS = [200, 1000];
// A person waits for this request, so a longer pause becomes an error that says when to come back.
const LONGEST_PAUSE_MS = 3000;
// GitHub asks for a minute where it names no time.
const UNNAMED_PAUSE_MS = 60_000;
const MAX_REDIRECTS = 5;
const MAX_JSON_BYTES = 32 * 2 ** 20;
const LOG_END_BYTES = 256 * 1024;
const MAX_REMEMBERED = 200;
const MAX_REMEMBERED_CHARS = 300_000;

type Sent = { method?: string; headers?: Record<string, string>; body?: string };
type Answer = { status: number; headers: Headers; body: string };

/** A `fetch` for both clients. It resolves only with success. */
export type Requests = (url: string, sent?: Sent) => Promise<Response>;

const pausedUntil = new Map<string, number>();
// An answer of 304 costs nothing of GitHub's rate limit.
const remembered = new Map<string, Answer>();

const isJson = (headers: Headers) => /json/.test(headers.get("content-type") ?? "");

/** Of a log, which may be of any length, only the end is kept. */
async function bodyOf({ body, headers }: Response) {
  const limit = isJson(headers) ? MAX_JSON_BYTES : LOG_END_BYTES;
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > limit && isJson(headers)) throw new Error("its answer is over the limit of 32 MB");
    while (chunks[0] && bytes - chunks[0].length >= limit) bytes -= chunks.shift()?.length ?? 0;
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** The time until which the answer asks for no more requests. */
function pauseAskedBy({ status, headers, body }: Answer, now: number) {
  const header = (name: string) => headers.get(`x-${name}`) ?? headers.get(name);
  const isSpent = header("ratelimit-remaining") === "0";
  const after = header("retry-after");
  const isLimited =
    status === 429 || (status === 403 && (isSpent || after !== null || /rate limit/i.test(body)));
  if (!isLimited && !isSpent) return undefined;
  const reset = isSpent ? Number(header("ratelimit-reset")) * 1000 : 0;
  const named = after === null ? reset : /^\d+$/.test(after) ? now + Number(after) * 1000 : Date.parse(after);
  return { until: named || now + UNNAMED_PAUSE_MS, isLimited };
}

/** A last page that is full stays the same when another comes to follow it. */
const mayGrow = ({ headers, body }: Answer) =>
  body.startsWith("[") && !headers.get("link")?.includes('rel="next"') && JSON.parse(body).length >= PER_PAGE;

function remember(key: string, answer: Answer) {
  remembered.delete(key);
  if (answer.body.length > MAX_REMEMBERED_CHARS) return;
  if (answer.headers.has("etag") && isJson(answer.headers) && !mayGrow(answer)) remembered.set(key, answer);
  const [oldest] = remembered.keys();
  if (oldest && remembered.size > MAX_REMEMBERED) remembered.delete(oldest);
}

/** Repeats only what changes nothing, keeps to rate limits, and shows the token to the API's own origin alone. */
export function createRequests(site: Site, login: Login | undefined, answerMs = ANSWER_MS): Requests {
  const { origin } = new URL(site.api);

  async function follow(address: string, sent: Sent): Promise<Answer> {
    const signal = AbortSignal.timeout(answerMs);
    let url = new URL(address);
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      const isOwn = url.origin === origin;
      const headers = { ...sent.headers, ...(isOwn && login && { authorization: `Bearer ${login.token}` }) };
      const response = await fetchByProxy(url, { ...sent, headers, signal, redirect: "manual" });
      const answer = { status: response.status, headers: response.headers, body: await bodyOf(response) };
      const location = [301, 302, 303, 307, 308].includes(answer.status) && answer.headers.get("location");
      if (!location) return answer;
      url = new URL(location, url);
      if (sent.method !== "GET" && url.origin !== origin) break;
    }
    throw notAnApi(site);
  }

  function explain(error: unknown) {
    if (error instanceof ForgeError) return error;
    const cause = (error instanceof Error && error.cause) || error;
    const isLate = error instanceof Error && error.name === "TimeoutError";
    return unreachable(
      site,
      isLate ? `it was silent for ${answerMs / 1000} s` : messageOf(cause) || `${codeOf(cause)}`,
    );
  }

  return async (url, { method = "GET", headers, body } = {}) => {
    // GitHub counts GraphQL apart from the rest.
    const budget = `${origin} ${login?.token} ${url.endsWith("/graphql")}`;
    const key = `${login?.token} ${method} ${url}`;
    for (let attempt = 0; ; attempt++) {
      const until = pausedUntil.get(budget) ?? 0;
      if (until - Date.now() > LONGEST_PAUSE_MS) throw limited(site, until);
      if (until > Date.now()) await sleep(until - Date.now());
      const known = remembered.get(key);
      const etag = known?.headers.get("etag");
      const sent = { method, body, headers: { ...headers, ...(etag && { "if-none-match": etag }) } };
      const began = Date.now();
      const fresh = await follow(url, sent).catch(explain);
      const retryMs = RETRY_MS[attempt];
      const isPassing = fresh instanceof ForgeError ? Date.now() - began < answerMs / 2 : fresh.status >= 500;
      if (isPassing && method === "GET" && retryMs) {
        await sleep(retryMs);
        continue;
      }
      if (fresh instanceof ForgeError) throw fresh;
      const pause = pauseAskedBy(fresh, Date.now());
      if (pause) pausedUntil.set(budget, pause.until);
      if (pause?.isLimited && retryMs && pause.until - Date.now() <= LONGEST_PAUSE_MS) continue;
      if (pause?.isLimited) throw withResponse(limited(site, pause.until), fresh.body, login);
      const answer = fresh.status === 304 && known ? known : fresh;
      if (answer.status >= 300)
        throw withResponse(
          failure(site, login, answer.status, reasonIn(answer.body, login)),
          answer.body,
          login,
        );
      if (/html/.test(answer.headers.get("content-type") ?? "")) throw notAnApi(site);
      if (method === "GET") remember(key, answer);
      return Object.defineProperty(new Response(answer.body || null, answer), "url", { value: url });
    }
  };
}
