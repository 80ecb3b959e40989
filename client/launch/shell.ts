import { answerOf } from "../../shared/answer.ts";
import { type Project, routes } from "../api/project.ts";
import type { WallState } from "../wall/wall.ts";

export const openShell = async ({ param }: Project, wall: WallState) =>
  wall.show(await answerOf(routes.agents.$post({ param, json: { provider: "shell" } })));
