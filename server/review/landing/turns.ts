import { MusterError } from "../../../shared/error.ts";
import { createTurns } from "../../../shared/in-turn.ts";
import type { Project } from "../../agents/project.ts";

const turns = createTurns();

/** Commits, updates and merges of one project go one at a time, so each sees what the last one left. */
export const oneAtATime = <T>({ id }: Project, job: () => Promise<T>) => turns(id, job);

export const movedSinceShown = (what: string) =>
  new MusterError(
    "refused",
    `Nothing was ${what}: the code has changed since it was shown. Look at it again.`,
  );
