import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";

const CHUNKS = import.meta.dirname;
// Beside the chunks, so that only someone who could change those can change it, and an update removes it.
// V8 itself compares no more than the length of a source.
const CACHE = join(CHUNKS, "cache", `${import.meta.env.BUILD}-${process.arch}-${process.versions.v8}`);

const nodeRequire = createRequire(import.meta.url);
const loaded = new Map<string, { exports: unknown }>();
const uncached = new Map<string, Script>();

function readCache(chunk: string) {
  try {
    return readFileSync(join(CACHE, chunk));
  } catch {
    return undefined;
  }
}

function writeCaches() {
  const draft = join(CACHE, `draft-${process.pid}`);
  try {
    for (const [chunk, script] of uncached) {
      mkdirSync(CACHE, { recursive: true });
      writeFileSync(draft, script.createCachedData(), { flush: true });
      renameSync(draft, join(CACHE, chunk));
    }
  } catch {
    // Where the install is read-only, Muster only starts more slowly.
  }
}

// At the end, a cache also holds the functions that were called, which V8 compiles only then.
process.once("exit", writeCaches);

/** `require` for the build's chunks, which keeps V8's compiled form of each. Node 20 has no such cache. */
export function requireCached(id: string): unknown {
  if (!id.startsWith("./")) return nodeRequire(id);
  const known = loaded.get(id);
  if (known) return known.exports;
  const filename = join(CHUNKS, id);
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(filename, "utf8")}\n})`;
  const cachedData = readCache(id);
  const script = new Script(source, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) uncached.set(id, script);
  const module = { exports: {} };
  loaded.set(id, module);
  script.runInThisContext()(module.exports, requireCached, module, filename, CHUNKS);
  return module.exports;
}
