import { globSync } from "tinyglobby";
import { isObject } from "../../../shared/collections.ts";
import { MusterError } from "../../../shared/error.ts";
import {
  leniently,
  listOf,
  type Mapping,
  mappingOf,
  REFERENCE,
  readInside,
  textOf,
  textsOf,
  valueAt,
  yamlOf,
} from "./documents.ts";

// Far more than a real pipeline needs. References that multiply each other end here.
const MAX_STEPS = 200_000;
const MAX_DEPTH = 100;

/** As GitLab merges: mappings key by key, and anything else is replaced. */
function merged(under: Mapping, over: Mapping): Mapping {
  const entries = Object.entries(over).map(([key, value]) => {
    const old = valueAt(under, key);
    return [key, isObject(old) && isObject(value) && !(REFERENCE in value) ? merged(old, value) : value];
  });
  return { ...under, ...Object.fromEntries(entries) };
}

/** A header that declares inputs is a document of its own. */
function withoutHeader(text: string) {
  const start = text.search(/^spec:/m);
  const end = start < 0 ? -1 : text.indexOf("\n---", start);
  return text.slice(end + 1);
}

/** The pipeline with its local includes, and the file that last defined each job. */
export function readPipeline(top: string, first: string, unread: string[]) {
  const fileOf = new Map<string, string>();
  const seen = new Set<string>();

  function filesOf(include: unknown, from: string) {
    const local = textOf(isObject(include) ? include.local : include);
    if (local && !/^https?:/.test(local)) {
      const path = local.replace(/^\.?\//, "");
      return path.includes("*") && !path.includes("..")
        ? globSync(path.replace(/\*\*(?!\/)/, "**/*"), { cwd: top, dot: true }).sort()
        : [path];
    }
    unread.push(
      `${from}: its include "${local ?? textsOf(Object.values(mappingOf(include)))[0]}" is not in this repository`,
    );
    return [];
  }

  function read(file: string): Mapping[] {
    if (seen.has(file)) return [];
    seen.add(file);
    return leniently(unread, file, () => {
      const { include, ...own } = yamlOf(withoutHeader(readInside(top, file)));
      const included = listOf(include)
        .flatMap((entry) => filesOf(entry, file))
        .flatMap(read);
      for (const name of Object.keys(own)) fileOf.set(name, file);
      return [...included, own];
    });
  }

  return { pipeline: read(first).reduce(merged, {}), fileOf };
}

/** A part of the pipeline with its `extends` and references followed. */
export function resolved(pipeline: Mapping, name: string) {
  let steps = 0;
  function count(depth: number) {
    if (++steps > MAX_STEPS || depth > MAX_DEPTH)
      throw new MusterError("invalid", `"${name}" extends or refers to itself, or to too much`);
    return depth + 1;
  }

  function extended(job: string, depth: number): Mapping {
    const own = mappingOf(valueAt(pipeline, job));
    return [...textsOf(own.extends).map((parent) => extended(parent, count(depth))), own].reduce(merged, {});
  }

  function followed(value: unknown, depth: number): unknown {
    const next = count(depth);
    if (Array.isArray(value)) return value.map((entry) => followed(entry, next));
    if (!isObject(value)) return value;
    if (!(REFERENCE in value))
      return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, followed(entry, next)]));
    const [job = "", ...path] = textsOf(value[REFERENCE]);
    return followed(path.length > 0 ? valueAt(extended(job, next), ...path) : valueAt(pipeline, job), next);
  }

  return mappingOf(followed(extended(name, 0), 0));
}
