import type { ErrorHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { createMiddleware } from "hono/factory";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { validator } from "hono/validator";
import type * as v from "valibot";
import { type ErrorKind, isDiskFull, MusterError, messageOf, parse } from "../../shared/error.ts";
import type { Project } from "../agents/project.ts";
import type { Fleet } from "../fleet/fleet.ts";

export const body = <S extends v.GenericSchema>(schema: S) =>
  validator("json", (value) => parse(schema, value, "The request"));

export const query = <S extends v.GenericSchema>(schema: S) =>
  validator("query", (value) => parse(schema, value, "The address"));

export const limitBody = (bytes: number, shown: string) =>
  bodyLimit({
    maxSize: bytes,
    onError: (c) => c.json({ error: `The request is over the limit of ${shown}.` }, 413),
  });

export type InProject = { Variables: { project: Project } };

export const inProject = (fleet: Fleet) =>
  createMiddleware<InProject>(async (c, next) => {
    c.set("project", await fleet.project(c.req.param("project") ?? ""));
    await next();
  });

const STATUS: Record<ErrorKind, ContentfulStatusCode> = {
  invalid: 400,
  unpaired: 401,
  "not-found": 404,
  refused: 409,
  unavailable: 503,
};

/** Every failure leaves as `{ error }`. Only one that nobody foresaw is logged. */
export const answerWithError =
  (log: (error: unknown) => void): ErrorHandler =>
  (error, c) => {
    if (error instanceof MusterError) return c.json({ error: error.message }, STATUS[error.kind]);
    if (error instanceof HTTPException) return c.json({ error: error.message }, error.status);
    if (isDiskFull(error)) return c.json({ error: messageOf(error) }, 507);
    log(error);
    return c.json(
      { error: `Muster failed: ${messageOf(error)}. The details are in server.log, in MUSTER_HOME.` },
      500,
    );
  };
