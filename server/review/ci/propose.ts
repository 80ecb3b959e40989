import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import { Check, type Proposal, type ProposedCheck } from "../../../shared/check.ts";
import { headline, withoutControls } from "../../../shared/text.ts";
import { fromGitHub } from "./github.ts";
import { fromGitLab } from "./gitlab.ts";
import { fromPackageScripts } from "./package-scripts.ts";

const MAX_PROPOSED = 100;
const NAME_CHARS = 48;

/** From the repository's top to the project's folder. A path outside cannot be watched, so the check then always runs. */
function inProject(prefix: string, check: ProposedCheck): ProposedCheck {
  const folder = check.folder?.startsWith("/")
    ? check.folder
    : posix.relative(`/top/${prefix}`, `/top/${check.folder ?? ""}`);
  const paths = check.paths?.map((path) => path.replace(/^(!?)\.\//, "$1"));
  const isInside = paths?.every((path) => path.replace(/^!/, "").startsWith(prefix));
  return {
    ...check,
    folder: folder || undefined,
    paths: isInside ? paths?.map((path) => path.replace(prefix, "")) : undefined,
  };
}

/** `npm test` and `npm run test` are one check. */
const identityOf = ({ command, folder }: Check) =>
  `${folder ?? ""} ${command.replace(/^(npm|pnpm|yarn) run /, "$1 ")}`;

function withoutRepeats(checks: ProposedCheck[]) {
  const found = new Map<string, ProposedCheck>();
  for (const check of checks) {
    const first = found.get(identityOf(check));
    if (!first) found.set(identityOf(check), { ...check });
    else if (check.isFromCi && !isDeepStrictEqual(first.paths, check.paths)) first.paths = undefined;
  }
  return [...found.values()];
}

function nameOf({ name, command }: Check) {
  const script = /^(?:npm|pnpm|yarn|bun) (?:run )?([\w:-]+)$/.exec(command)?.[1];
  return headline(name || (script ?? command), NAME_CHARS).trim();
}

const wordsOf = ({ command, folder = "" }: Check) => `${folder} ${command}`.split(/\s+/).filter(Boolean);

/** Checks of one name, as a matrix gives them, are told apart by the words in which they differ. */
function withOwnNames(checks: ProposedCheck[], existing: Check[]) {
  const taken = new Set(existing.map(({ name }) => name));
  return checks.map((check) => {
    const namesakes = [...existing, ...checks].filter((other) => nameOf(other) === nameOf(check));
    const own = wordsOf(check).filter((word) => !namesakes.every((other) => wordsOf(other).includes(word)));
    const name = own.length > 0 ? `${nameOf(check)} (${headline(own.join(" "), NAME_CHARS)})` : nameOf(check);
    let free = name;
    for (let copy = 2; taken.has(free); copy++) free = `${name} ${copy}`;
    taken.add(free);
    return { ...check, name: free };
  });
}

/** What the project's own files run to judge a change, less the checks that it has. It runs nothing. */
export function proposalFor({ top, prefix }: { top: string; prefix: string }, existing: Check[]): Proposal {
  const unread: string[] = [];
  const ofCi = [...fromGitHub(top, unread), ...fromGitLab(top, unread)];
  const found = [
    ...ofCi.map((check) => ({ ...inProject(prefix, check), isFromCi: true })),
    ...fromPackageScripts(top, posix.join(top, prefix), unread),
  ];
  const known = new Set(existing.map(identityOf));
  const fresh = withoutRepeats(found).filter(
    (check) =>
      !known.has(identityOf(check)) &&
      v.is(Check, { ...check, name: "any" }) &&
      // A person confirms what they read.
      check.command === withoutControls(check.command).replace(/\p{Cf}/gu, ""),
  );
  if (fresh.length > MAX_PROPOSED)
    unread.push(`Only the first ${MAX_PROPOSED} of ${fresh.length} checks are proposed`);
  const checks = withOwnNames(fresh.slice(0, MAX_PROPOSED), existing);
  return { checks, unread: [...new Set(unread)] };
}
