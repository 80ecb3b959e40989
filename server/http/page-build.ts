import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { MiddlewareHandler } from "hono";
import { BUILD_NAME, BUILD_PARAMETER, MISMATCH_STATUS, type Mismatch } from "../../shared/build.ts";

const WORDS: Record<Mismatch, string> = {
  "old-page": "Muster has been updated. Reload this page to go on; what you have typed is kept.",
  "old-server": 'Muster has been updated, but its old server still runs. Run "muster restart".',
};

/** Undefined without a built page, as in development or in the middle of an update. */
function buildIn(folder: string) {
  try {
    const html = readFileSync(join(folder, "index.html"), "utf8");
    return new RegExp(`name="${BUILD_NAME}" content="(\\w+)"`).exec(html)?.[1];
  } catch {
    return undefined;
  }
}

export type BuiltPage = ReturnType<typeof builtPage>;

/** The page that was installed with this server. An update replaces its files while the server runs. */
export function builtPage(folder: string) {
  const own = buildIn(folder);

  /** Turns away a page of another build. A script sends none, and passes. */
  const ownBuildOnly: MiddlewareHandler = async (c, next) => {
    const sent = c.req.header(BUILD_NAME) ?? c.req.query(BUILD_PARAMETER);
    if (sent === undefined || sent === own) return next();
    const mismatch: Mismatch = sent === buildIn(folder) ? "old-server" : "old-page";
    return c.json({ error: WORDS[mismatch], mismatch }, MISMATCH_STATUS);
  };

  return { folder, ownBuildOnly, isReplaced: () => buildIn(folder) !== own };
}
