import type { Project } from "../agents/project.ts";

export const watchChecks = (_project: Project, _onError: (error: unknown) => void) => async () => {};
