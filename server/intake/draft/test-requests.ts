import { expect } from "vitest";
import type { Muster } from "../../../e2e/fixtures/muster.ts";
import type { IntakeRequest, RequestState } from "../../../shared/request.ts";
import type { RunSummary } from "../../../shared/run.ts";

/** The calls of a paired page on the project's requests. */
export async function requestsOf(muster: Muster, path = muster.project) {
  const { call } = await muster.device();
  const { body: project } = await call("POST", "/projects", { path });
  const inProject = (method: string, rest: string, json?: unknown) =>
    call(method, `/projects/${project.id}${rest}`, json);
  const at = (method: string, rest: string, json?: unknown) => inProject(method, `/requests${rest}`, json);
  const show = async (id: string): Promise<IntakeRequest> => (await at("GET", `/${id}`)).body;
  return {
    at,
    show,
    add: async (text: string, provider: string | null = "extractor"): Promise<string> =>
      (await at("POST", "", { text, provider })).body.id,
    async reaches(id: string, state: RequestState) {
      await expect.poll(() => show(id)).toMatchObject({ state });
      return show(id);
    },
    runs: async (): Promise<RunSummary[]> => (await inProject("GET", "/runs")).body,
  };
}
