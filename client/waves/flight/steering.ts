import { answerOf } from "../../../shared/answer.ts";
import { type Project, routes } from "../../api/project.ts";

/** What a person can tell a wave. The page shows the outcome when the wave's change arrives. */
export function steeringOf(project: Project, wave: string) {
  const [route, param] = [routes.waves[":id"], project.at(wave)];
  return {
    authorize: (holds: boolean) => answerOf(route.authorization.$put({ param, json: { holds } })),
    pause: (holds: boolean) => answerOf(route.paused.$put({ param, json: { holds } })),
    retry: (row?: string) => answerOf(route.retry.$post({ param, json: { row } })),
    merge: (row: string) => answerOf(route.merge.$post({ param, json: { row } })),
    close: () => answerOf(route.close.$post({ param })),
    next: () => answerOf(route.next.$post({ param })),
    putAside: (holds: boolean) => answerOf(route.aside.$put({ param, json: { holds } })),
  };
}
