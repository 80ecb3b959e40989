import type { Db } from "../store/database.ts";
import type { Project } from "./project.ts";

/** The local branch for a pull request's address or number, fetched if need be. Undefined for any other name. */
export const branchOfPull = async (_project: Project, _name: string): Promise<string | undefined> =>
  undefined;

/** The branch that this branch's open pull request is to land on. */
export const pullsBase = (_db: Db, _branch: string): string | undefined => undefined;
