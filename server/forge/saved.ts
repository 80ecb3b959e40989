import { existsSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { MusterError } from "../../shared/error.ts";
import { ForgeKind, ForgeLogin } from "../../shared/forge.ts";
import { readText, writeJson } from "../config/json-file.ts";
import { type Site, usualApi } from "./addresses.ts";

export type SavedSite = Site & { token?: string };

const SavedFile = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ forges: v.array(v.object({ ...ForgeLogin.entries, kind: ForgeKind })) }),
);

const fileIn = (home: string) => join(home, "forges.json");

export function savedSites(home: string): SavedSite[] {
  const file = fileIn(home);
  if (!existsSync(file)) return [];
  const read = v.safeParse(SavedFile, readText(file));
  // The parser's own words would quote the file, and so perhaps a token.
  if (!read.success)
    throw new MusterError("invalid", `${file} is not valid. Mend it, or delete it and log in again.`);
  return read.output.forges.map((site) => ({ ...site, api: site.api ?? usualApi(site.kind, site.url) }));
}

/** Without a site, forgets the one at that address. */
export function saveSite(home: string, url: string, site?: SavedSite) {
  const others = savedSites(home).filter((saved) => saved.url !== url);
  writeJson(fileIn(home), { forges: site ? [...others, site] : others });
}
