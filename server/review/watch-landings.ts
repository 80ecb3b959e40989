import type { Project } from "../agents/project.ts";

export const watchLandings = (_project: Project, _onError: (error: unknown) => void) => async () => {};
