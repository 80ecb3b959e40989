import type { Project } from "../../agents/project.ts";
import { watchEffects } from "../effects.ts";
import { requestsIn } from "../queries.ts";
import { createWork } from "./creation.ts";

/** Creates the work of each request that was approved here. A stop waits for no forge: the next server looks for the attempt. */
export const watchWork = (project: Project, onError: (error: unknown) => void) =>
  watchEffects(
    project.store,
    {
      due: (db) =>
        requestsIn(db, ["creating_issue"]).flatMap(({ id, driver, approval }) =>
          driver === project.id && approval ? { id, approval } : [],
        ),
      carryOut: ({ id, approval }, stop) => createWork(project, id, approval, stop),
    },
    onError,
  );
