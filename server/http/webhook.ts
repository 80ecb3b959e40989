import { MIMEType } from "node:util";
import { Hono, type HonoRequest } from "hono";
import { createMiddleware } from "hono/factory";
import { HTTPException } from "hono/http-exception";
import * as v from "valibot";
import { MusterError, messageOf, parse } from "../../shared/error.ts";
import { MAX_TEXT_BYTES } from "../../shared/limits.ts";
import { Arrival } from "../../shared/request/request-source.ts";
import { projectWithToken } from "../config/webhooks.ts";
import type { Fleet } from "../fleet/fleet.ts";
import { receiveByWebhook } from "../intake/source/channels.ts";
import { decode } from "../intake/source/decode.ts";
import { type Declared, readArrival } from "../intake/source/read.ts";
import { TooManyRequests } from "../intake/source/receive.ts";
import { tokenOf } from "./guard.ts";
import { limitBody } from "./requests.ts";

export const POSTS_A_MINUTE = 120;
const MINUTE_MS = 60_000;
// JSON may write a letter of two bytes as six.
const MAX_JSON_BYTES = 3 * MAX_TEXT_BYTES + 4096;

type Hooked = { Variables: { projectId: string } };

const withToken = (fleet: Fleet) =>
  createMiddleware<Hooked>(async (c, next) => {
    const token = tokenOf(c);
    const project = token && projectWithToken(fleet.homeDb, token);
    if (!project)
      throw new MusterError(
        "unpaired",
        'Send the webhook\'s token as "Authorization: Bearer TOKEN". A person makes one with "muster intake webhook token".',
      );
    c.set("projectId", project);
    await next();
  });

function limitRate() {
  const minutes = new Map<string, { endsAt: number; posts: number }>();
  return createMiddleware<Hooked>(async (c, next) => {
    const [now, last] = [performance.now(), minutes.get(c.var.projectId)];
    const minute = last && now < last.endsAt ? last : { endsAt: now + MINUTE_MS, posts: 0 };
    minutes.set(c.var.projectId, minute);
    if (++minute.posts <= POSTS_A_MINUTE) return next();
    const seconds = String(Math.ceil((minute.endsAt - now) / 1000));
    const error = `That is over the limit of ${POSTS_A_MINUTE} a minute. Send it again in ${seconds} s.`;
    return c.json({ error }, 429, { "retry-after": seconds });
  });
}

function typeOf(request: HonoRequest) {
  try {
    return new MIMEType(request.header("content-type") ?? "");
  } catch {
    return undefined;
  }
}

const limitSize = createMiddleware((c, next) =>
  limitBody(typeOf(c.req)?.essence === "application/json" ? MAX_JSON_BYTES : MAX_TEXT_BYTES, "1 MB")(c, next),
);

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new MusterError("invalid", `The body is not JSON: ${messageOf(cause)}.`, { cause });
  }
}

async function arrivalIn(request: HonoRequest): Promise<[Arrival, Declared?]> {
  const type = typeOf(request);
  const bytes = Buffer.from(await request.arrayBuffer());
  const base64 = () => bytes.toString("base64");
  switch (type?.essence) {
    case "application/json":
      return [parse(v.strictObject(Arrival.entries), jsonIn(decode(bytes, "The body")), "The body")];
    case "message/rfc822":
      return [{ base64: base64() }, { isMail: true }];
    case "text/plain":
    case "text/markdown":
      return [{ base64: base64() }, { charset: type.params.get("charset") ?? undefined }];
    default:
      throw new HTTPException(415, {
        message: "Set Content-Type to text/plain, text/markdown, message/rfc822 or application/json.",
      });
  }
}

/** Adds a request to the project whose token it bears, and tells the sender nothing of that project. */
export const webhookRoute = (fleet: Fleet) =>
  new Hono<Hooked>().post("/", withToken(fleet), limitRate(), limitSize, async (c) => {
    const reading = await readArrival(...(await arrivalIn(c.req)));
    try {
      const { id, isRepeat } = await receiveByWebhook(await fleet.project(c.var.projectId), reading);
      return c.json({ id, isRepeat }, isRepeat ? 200 : 201);
    } catch (error) {
      if (error instanceof TooManyRequests) return c.json({ error: error.message }, 429);
      fleet.onError(error);
      return c.json(
        { error: "Muster cannot take it now. The reason is in server.log, in MUSTER_HOME." },
        503,
      );
    }
  });
