import { answerOf } from "../../../shared/answer.ts";
import type { IntakeRequest } from "../../../shared/request/request.ts";
import type { Db } from "../../store/database.ts";
import type { Call } from "../call.ts";
import { despiteRestart, waitUntil } from "../wait.ts";
import { requestDetails } from "./intake-format.ts";

export const fetchRequest = (call: Call, prefix: string) =>
  despiteRestart(async () => {
    const { route, param } = await call.item("requests", prefix);
    return answerOf(route.$get({ param }));
  });

/** The request, once nothing can go on without a person. */
export async function settledRequest(call: Call, id: string) {
  const [{ storedRequest }, { storedMessages }, { param }] = await Promise.all([
    import("../../intake/queries.ts"),
    import("../../intake/questions.ts"),
    despiteRestart(call.project),
  ]);
  function isBusy(db: Db) {
    const { state, provider, driver, deletedAt } = storedRequest(db, id, true);
    const isSending = storedMessages(db, id).some(
      (sent) => sent.state === "sending" && sent.driver === param.project,
    );
    const goesOn =
      state === "extracting" || state === "creating_issue" || (state === "received" && provider !== null);
    return deletedAt === null && (isSending || (goesOn && driver === param.project));
  }
  await waitUntil(call, isBusy, (isBusy) => !isBusy);
  return fetchRequest(call, id);
}

/** After a wait, a failed extraction or creation gives exit code 1. */
export async function printWhenSettled(
  call: Call,
  request: IntakeRequest & { isRepeat?: boolean },
  wait = false,
) {
  const shown = wait ? { ...(await settledRequest(call, request.id)), isRepeat: request.isRepeat } : request;
  const note = request.isRepeat ? "This was received before, so nothing was added.\n\n" : "";
  call.print<IntakeRequest>(shown, (request) => note + requestDetails(request));
  if (wait && ["validation_failed", "integration_failed"].includes(shown.state)) process.exitCode = 1;
}
