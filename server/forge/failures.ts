import { isObject } from "../../shared/collections.ts";
import { type ErrorKind, MusterError } from "../../shared/error.ts";
import { FORGE_NAMES } from "../../shared/forge.ts";
import { headline, timeOf } from "../../shared/text.ts";
import type { Site } from "./addresses.ts";
import type { Login } from "./logins.ts";

/** `status` is absent where no answer came. */
export class ForgeError extends MusterError {
  readonly status?: number;
  /** The start of what the forge answered, without the token. */
  response = "";

  constructor(kind: ErrorKind, message: string, status?: number) {
    super(kind, message);
    this.status = status;
  }
}

/** The forge has said no, so the request had no effect. After any other failure it may have had one. */
export const isRefusal = (error: unknown) => error instanceof ForgeError && (error.status ?? 500) < 500;

/** For `catch`: those statuses give undefined. */
export const ifAnswered =
  (...statuses: number[]) =>
  (error: unknown) => {
    if (error instanceof ForgeError && statuses.includes(error.status ?? 0)) return undefined;
    throw error;
  };

/** An outage or a rate limit ends by itself. Anything else needs a person. */
export const isOutage = (error: unknown) => error instanceof MusterError && error.kind === "unavailable";

const hostOf = ({ url }: Site) => new URL(url).host;

/** GitHub nests its reasons in `errors`, GitLab in `message`. */
function wordsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value)) return value.flatMap(wordsIn);
  if (!isObject(value)) return [];
  if (typeof value.field === "string" && !value.message) return [`${value.field} ${value.code}`];
  const named = [value.message, value.error, value.error_description, value.errors].flatMap(wordsIn);
  return named.length > 0
    ? named
    : [
        Object.entries(value)
          .map(([field, why]) => `${field} ${wordsIn(why).join(", ")}`)
          .join(", "),
      ];
}

const RESPONSE_CHARS = 4000;

const withoutToken = (text: string, login: Login | undefined) =>
  login ? text.replaceAll(login.token, "[token]") : text;

export const withResponse = (error: ForgeError, body: string, login: Login | undefined) =>
  Object.assign(error, { response: withoutToken(body, login).slice(0, RESPONSE_CHARS) });

export function reasonIn(body: string, login: Login | undefined) {
  try {
    const said = wordsIn(JSON.parse(body)).join(": ");
    return headline(withoutToken(said, login), 300).replace(/\.$/, "");
  } catch {
    // A proxy's page of HTML says no more than its status.
    return "";
  }
}

function nameOfLogin({ from }: Login) {
  if (from === "saved" || from === "given") return `the ${from} token`;
  return /^[a-z]/.test(from) ? `the login of ${from}` : `the token in ${from}`;
}

export function failure(site: Site, login: Login | undefined, status: number, reason: string) {
  const [host, said] = [hostOf(site), reason ? ` (${reason})` : ` (${status})`];
  const logIn = `with "muster forge login ${site.url}" or in Settings`;
  const fail = (kind: ErrorKind, message: string) => new ForgeError(kind, message, status);
  if (status >= 500) return fail("unavailable", `${host} failed with ${status}. Try again later.`);
  if (!login && [401, 403, 404].includes(status))
    return fail("refused", `${host} shows that to no one who is not logged in${said}. Log in ${logIn}.`);
  if (login?.from === "given" && status === 401)
    return fail("refused", `${host} refused that token${said}. Check that it is whole, and has not expired.`);
  if (login && status === 401)
    return fail("refused", `${host} refused ${nameOfLogin(login)}${said}. Log in anew ${logIn}.`);
  if (login && status === 403)
    return fail(
      "refused",
      `${host} does not let ${nameOfLogin(login)} do that${said}. Check its scopes and your role.`,
    );
  if (login && status === 404)
    return fail(
      "not-found",
      `${host} has no such thing, or hides it from ${nameOfLogin(login)}${said}. Check the address.`,
    );
  return fail("refused", `${host} refused${reason ? `: ${reason}` : ` with ${status}`}.`);
}

const MINUTE_MS = 60_000;

/** The time is shown without its seconds, so it is rounded up. */
export const limited = (site: Site, until: number) =>
  new ForgeError(
    "unavailable",
    `The rate limit of ${hostOf(site)} is used up. Try again after ${timeOf(Math.ceil(until / MINUTE_MS) * MINUTE_MS)}.`,
    429,
  );

export const unreachable = (site: Site, why: string) =>
  new ForgeError(
    "unavailable",
    `No answer from ${new URL(site.api).host}: ${why}. Check the network, then try again.`,
  );

export const notAnApi = ({ api, kind }: Site) =>
  new ForgeError(
    "unavailable",
    `${api} does not answer as the API of a ${FORGE_NAMES[kind]} does. Check the forge's kind and API address in Settings.`,
  );
