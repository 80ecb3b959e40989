import type { Project } from "../agents/project.ts";

export const watchPulls = (_project: Project, _onError: (error: unknown) => void) => async () => {};
