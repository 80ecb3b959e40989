import { existsSync } from "node:fs";
import { join } from "node:path";
import { MusterError } from "../../shared/error.ts";
import { MAX_TEXT_BYTES } from "../../shared/limits.ts";
import type { TicketContext } from "../../shared/record.ts";
import type { SkillUse } from "../../shared/skill.ts";
import { withoutControls } from "../../shared/text.ts";
import { describeRecord, describeTicket } from "./briefing.ts";
import { fitsInArgument } from "./launch.ts";

/** A function is given the bytes that the other parts leave, and fits its text to them. */
type Part = string | false | undefined | ((room: number) => string);

const joined = (parts: Part[]) => withoutControls(parts.filter(Boolean).join("\n\n"));

/** CLIs run a prompt that starts with "!" or "/" as a command, so `opening` must start with Muster's own words. */
export function compose(opening: string, ...parts: Part[]) {
  const fixed = joined([opening, ...parts.filter((part) => typeof part !== "function")]);
  const room = MAX_TEXT_BYTES - Buffer.byteLength(`${fixed}\n\n`);
  const prompt = joined([opening, ...parts.map((part) => (typeof part === "function" ? part(room) : part))]);
  if (Buffer.byteLength(prompt) > MAX_TEXT_BYTES) {
    throw new MusterError(
      "invalid",
      "With its skill, ticket and handoff, the prompt is over the limit of 1 MB. Shorten one of them.",
    );
  }
  return prompt;
}

/** The prompt when nothing goes with it. A long one reaches the CLI in a file, where it would invoke no skill. */
export function promptAlone({ prompt, skill }: { prompt: string; skill?: SkillUse }, cwd?: string) {
  if (!skill) return prompt;
  const { native, projectFile, text } = skill;
  const isMissing = cwd && projectFile && !existsSync(join(cwd, projectFile));
  return native && !isMissing && fitsInArgument(native) ? native : compose(text);
}

export const ticketPrompt = (ticket: TicketContext, typed: string, hasMcp: boolean) =>
  compose(
    "Work on this ticket from the project's Muster board.",
    typed.includes("{{ticket}}")
      ? typed.replaceAll("{{ticket}}", () => describeTicket(ticket))
      : describeTicket(ticket),
    describeRecord(ticket, hasMcp),
    !typed.includes("{{ticket}}") && typed,
    hasMcp &&
      "Call Muster's claim_ticket with its id before you begin. Keep what you decide, and each approach that you reject, with record_decision. Hand work that you find outside this ticket to submit_request. When the work is ready for a person, call update_ticket with the status in_review.",
  );
