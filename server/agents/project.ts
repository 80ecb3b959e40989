import type { Place } from "../config/place.ts";
import type { Environment } from "../providers/environment.ts";
import type { ProjectStore } from "../store/project-store.ts";
import type { HostCalls } from "../terminals/protocol.ts";

/** `why` there is none. One that `isOpening` may come free without a person. */
export type Places = { free: number; why: string; isOpening: boolean };

/** What starting and watching agents needs, the same for every project of one server. */
export type Surroundings = {
  host(): Promise<HostCalls>;
  environment(): Promise<Environment>;
  /** Why a queued agent may not start yet. */
  whyWaiting(agent: string): string | undefined;
  /** How many more agents could start now, in all projects together. */
  places(): Places;
  /** The script behind the `muster` command. */
  cliScript: string;
  /** Where the page is served. */
  origin: string;
  /** Any known project, opened if need be. */
  project(id: string): Promise<Project>;
};

/** A project that this server drives. Its id is the `driver` of the agents and runs that it accepts. */
export type Project = Place & Surroundings & { id: string; root: string; store: ProjectStore };
