import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../../shared/error.ts";
import { MUSTER } from "../../../shared/history.ts";
import type { Created, RequestApproval } from "../../../shared/request/request-work.ts";
import { withoutControls } from "../../../shared/text.ts";
import type { Project } from "../../agents/project.ts";
import { ForgeError, isRefusal } from "../../forge/failures.ts";
import { knownSecrets, withoutSecrets } from "../../review/outgoing.ts";
import type { Writer } from "../../store/history.ts";
import { audit, moveTo } from "../audit.ts";
import { type StoredRequest, storedRequest } from "../queries.ts";
import { attemptsOf, type WorkAttempt } from "./attempts.ts";
import { isSameDestination } from "./destinations.ts";
import { makerAt } from "./makers.ts";

// How often the destination is asked while an attempt may still bear fruit.
const LOOKS_WHILE_SETTLING = 20;

/** With these the forge itself says that it has stopped. A gateway's 502 or 504 says nothing of that. */
const FINAL_STATUSES = [500, 503];

/**
 * Carries out an approval, at most once: an attempt is recorded before it is made, and none follows it until its
 * work is known to be absent. So this may be cut short at any point, and begun again.
 */
export async function createWork(project: Project, id: string, approval: RequestApproval, stop: AbortSignal) {
  const record = (change: (writer: Writer, request: StoredRequest) => void) => {
    stop.throwIfAborted();
    return project.store.write(MUSTER, (writer) => change(writer, storedRequest(writer.db, id, true)), {
      durable: true,
    });
  };

  const complete = (attempt: WorkAttempt, created: Created, wasFound = false) =>
    record((writer, request) => {
      const made = attempt.approval;
      const isAsApproved =
        made.draft === approval.draft && isSameDestination(made.destination, approval.destination);
      const reason = isAsApproved
        ? null
        : `The earlier approval of version ${made.draft} had created ${created.name} after all, so nothing was created for the later one.`;
      writer.update("requestAttempt", attempt, { outcome: "made" });
      moveTo(writer, request, {
        state: "completed",
        created,
        approval: made,
        destination: made.destination,
        reason,
      });
      const how = wasFound
        ? `Found ${created.name}, whose creation had not been confirmed.`
        : `Created ${created.name}.`;
      audit(writer, id, "created", reason ?? how);
    });

  async function fail(error: unknown, explain = (why: string) => why, unchecked?: string) {
    const secrets = await knownSecrets(project).catch(() => []);
    const clean = (text: string) => withoutSecrets(withoutControls(text), secrets);
    const { status = null, response = "" } = error instanceof ForgeError ? error : {};
    const message = clean(explain(messageOf(error)));
    await record((writer, request) => {
      const failure = { at: writer.now, status, response: clean(response), message, unchecked };
      moveTo(writer, request, { state: "integration_failed", reason: message, failure });
      const answer = status
        ? ` The answer was ${[status, failure.response.trim()].filter(Boolean).join(": ")}`
        : "";
      audit(writer, id, "failed", `${message}${answer}`);
    });
  }

  /** Looks until the destination can no longer be working on the attempt. */
  async function findEventually(attempt: WorkAttempt) {
    const { destination } = attempt.approval;
    const maker = await makerAt(project, destination);
    // A clock that was set back must not prolong the wait.
    const until = Math.min(attempt.settlesAt, Date.now() + maker.settleMs);
    for (let looks = 0; ; looks++) {
      const isSettled = Date.now() >= until;
      const found = await maker.find(attempt);
      if (found || isSettled) return found;
      if (looks === 0)
        await record((writer, request) => {
          const reason = `${destination.name} may still be working on the last attempt. Muster watches for its issue for ${Math.max(1, Math.ceil((until - writer.now) / 1000))} s before it tries again.`;
          writer.update("request", request, { reason });
          audit(writer, id, "waiting", reason);
        });
      await sleep(maker.settleMs / LOOKS_WHILE_SETTLING, undefined, { signal: stop });
    }
  }

  /** True once no earlier attempt can have made the work. Otherwise the request is completed, or has failed. */
  async function ruleOutEarlier() {
    const isInDoubt = ({ outcome, approval: { destination } }: WorkAttempt) =>
      outcome === "unknown" || (outcome === "absent" && isSameDestination(destination, approval.destination));
    for (const attempt of project.store
      .read((db) => attemptsOf(db, id))
      .filter(isInDoubt)
      .reverse()) {
      const { name } = attempt.approval.destination;
      try {
        const found = await findEventually(attempt);
        if (found) return void (await complete(attempt, found, true));
      } catch (error) {
        const explain = (why: string) =>
          `Nothing was sent: an earlier attempt may have reached ${name}, and Muster could not look there. ${why}`;
        return void (await fail(error, explain, name));
      }
      await record((writer) => writer.update("requestAttempt", attempt, { outcome: "absent" }));
    }
    return true;
  }

  async function makeAttempt() {
    const maker = await makerAt(project, approval.destination);
    const account = await maker.account();
    const at = Date.now();
    const attempt: WorkAttempt = {
      id: randomUUID(),
      request: id,
      approval,
      account,
      outcome: "unknown",
      at,
      settlesAt: at + maker.settleMs,
    };
    await record((writer, request) => {
      writer.insert("requestAttempt", attempt);
      writer.update("request", request, { reason: null });
      audit(writer, id, "sent", `Sent version ${approval.draft} to ${approval.destination.name}.`);
    });
    const answer = await maker.make(attempt).then(
      (created) => ({ created }),
      (error: unknown) => ({ error }),
    );
    if ("created" in answer) return complete(attempt, answer.created);

    const { error } = answer;
    if (isRefusal(error)) {
      await record((writer) => writer.update("requestAttempt", attempt, { outcome: "refused" }));
      return fail(error);
    }
    if (error instanceof ForgeError && FINAL_STATUSES.includes(error.status ?? 0)) {
      const settlesAt = Date.now() + maker.settleMs / LOOKS_WHILE_SETTLING;
      await record((writer) => writer.update("requestAttempt", attempt, { settlesAt }));
    }
    // If this look fails too, the retry makes up for it.
    const found = await maker.find(attempt).catch(() => undefined);
    if (found) return complete(attempt, found, true);
    return fail(error, (why) => `${why} The work may exist all the same, so a retry looks for it first.`);
  }

  if (await ruleOutEarlier()) await makeAttempt().catch(fail);
}
