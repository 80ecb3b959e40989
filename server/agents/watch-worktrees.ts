import type { Project } from "./project.ts";

export const watchWorktrees = (_project: Project, _onError: (error: unknown) => void) => async () => {};
