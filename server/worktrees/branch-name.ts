const SLUG_CHARS = 32;
// A ref is a file, and a file's name is at most 255 bytes, with ".lock" and a number to spare.
const BRANCH_CHARS = 120;

const withoutAccents = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "");

export const slugOf = (name: string) =>
  withoutAccents(name)
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-/, "")
    .slice(0, SLUG_CHARS)
    .replace(/-$/, "") || "work";

export type BranchValues = Record<"name" | "id" | "ticket" | "date", string>;

function filled(template: string, values: BranchValues) {
  const known = new Map(Object.entries({ ...values, name: slugOf(values.name) }));
  return template.replace(/\{\{\s*(\w+)\s*\}\}/g, (_, name: string) => known.get(name) ?? name);
}

const tidied = (part: string) =>
  part
    .replace(/[^\w.+-]+/g, "-")
    .replace(/([.-])\1+/g, "$1")
    .replace(/^[.-]+|[.-]+$/g, "")
    .replace(/\.lock$/i, "-lock");

/** Git would take these for something else than a branch. */
const isMisread = (name: string) =>
  /^(\w*HEAD$|[0-9a-f]{40,}$|(refs|heads|tags|remotes|origin)\/)/i.test(name);

/**
 * A valid name that is free beside `taken`. Git keeps refs as files, so a branch cannot also be another's folder, and
 * some disks ignore case.
 */
export function branchName(template: string, values: BranchValues, taken: string[]) {
  const parts = withoutAccents(filled(template, values)).slice(0, BRANCH_CHARS).split("/");
  const asked = parts.map(tidied).filter(Boolean).join("/") || slugOf(values.name);
  const names = new Set(taken.map((name) => name.toLowerCase()));
  const wanted = (isMisread(asked) ? `muster/${asked}` : asked)
    .split("/")
    .reduce((folder, part) => `${folder}${names.has(folder.toLowerCase()) ? "-" : "/"}${part}`);
  const clashes = (name: string) =>
    names.has(name) || [...names].some((other) => other.startsWith(`${name}/`));
  for (let copy = 1; ; copy++) {
    const name = copy === 1 ? wanted : `${wanted}-${copy}`;
    if (!clashes(name.toLowerCase())) return name;
  }
}
