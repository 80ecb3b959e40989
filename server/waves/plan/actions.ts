import type { Actions } from "../../runs/actions/action.ts";

export const WAVE_ACTIONS: Actions = {
  "draft-wave": async (given) => (await import("./draft-action.ts")).draftProposedWave(given),
};
