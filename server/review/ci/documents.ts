import { realpathSync } from "node:fs";
import { join } from "node:path";
import { type CollectionTag, parse } from "yaml";
import { isObject } from "../../../shared/collections.ts";
import { MusterError, messageOf } from "../../../shared/error.ts";
import { headline } from "../../../shared/text.ts";
import { readText } from "../../config/json-file.ts";

// CI files come in many shapes, and one odd job must not hide the others. So they are read leniently, not by a schema.

const MAX_BYTES = 2 ** 20;
const MAX_ALIASES = 5000;

export type Mapping = Record<string, unknown>;

export const mappingOf = (value: unknown): Mapping => (isObject(value) ? value : {});

export const listOf = (value: unknown): unknown[] => [value ?? []].flat(10);

export const textOf = (value: unknown) =>
  ["string", "number", "boolean"].includes(typeof value) ? String(value) : undefined;

export const textsOf = (value: unknown) => listOf(value).flatMap((entry) => textOf(entry) ?? []);

export const valueAt = (value: unknown, ...path: string[]) =>
  path.reduce((found, key) => (isObject(found) && Object.hasOwn(found, key) ? found[key] : undefined), value);

/** GitLab's `!reference [job, key]` is read as a mapping with this one key. */
export const REFERENCE = "!reference";

const reference: CollectionTag = {
  tag: REFERENCE,
  collection: "seq",
  resolve: (path) => ({ [REFERENCE]: path.toJSON() }),
};

export function readInside(top: string, file: string) {
  const path = realpathSync(join(top, file));
  if (!path.startsWith(join(realpathSync(top), "/")))
    throw new MusterError("refused", "it lies outside the repository");
  return readText(path, MAX_BYTES);
}

export const yamlOf = (text: string): Mapping =>
  mappingOf(
    parse(text, {
      merge: true,
      uniqueKeys: false,
      maxAliasCount: MAX_ALIASES,
      logLevel: "error",
      customTags: [reference],
    }),
  );

/** Reads one file's part. A failure is noted in `unread`, and costs only that part. */
export function leniently<T>(unread: string[], file: string, read: () => T[]): T[] {
  try {
    return read();
  } catch (error) {
    unread.push(`${file}: ${headline(messageOf(error)).replace(/:$/, "")}`);
    return [];
  }
}
