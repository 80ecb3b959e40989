import { messageOf } from "../../../shared/error.ts";
import { createTurns } from "../../../shared/in-turn.ts";
import { upstreamOf } from "./branches.ts";
import { git } from "./git.ts";

const FETCH_MS = 20_000;

// Two fetches of one branch fight over its lock.
const inTurn = createTurns();

async function fetchNow(folder: string, branch: string) {
  const remotes = await git(folder, ["remote"]);
  if (!remotes) return undefined;
  const { remote, ref, tracking } = await upstreamOf(folder, branch);
  if (!remotes.split("\n").includes(remote)) return undefined;
  const fetch = [
    "fetch",
    "--quiet",
    "--no-tags",
    "--no-recurse-submodules",
    "--no-write-fetch-head",
    "--",
    remote,
    `+${ref}:${tracking}`,
  ];
  return inTurn(folder, () => git(folder, fetch, { timeoutMs: FETCH_MS })).then(
    () => undefined,
    (error) => (messageOf(error).includes("couldn't find remote ref") ? undefined : messageOf(error)),
  );
}

const underWay = new Map<string, Promise<string | undefined>>();

/**
 * Brings a branch's remote-tracking ref up to date, and gives the reason if a remote could not be reached. Those who
 * ask while a fetch is under way share it.
 */
export function fetchBranch(folder: string, branch: string) {
  const key = `${folder}\0${branch}`;
  const fetching = underWay.get(key) ?? fetchNow(folder, branch).finally(() => underWay.delete(key));
  underWay.set(key, fetching);
  return fetching;
}
