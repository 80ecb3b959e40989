import { MusterError, parse } from "../../../shared/error.ts";
import {
  type Attachment,
  type CheckedFinding,
  type CheckedResearch,
  MARK_WORDS,
  researchOf,
  tally,
} from "../../../shared/finding.ts";
import { NewComment } from "../../../shared/record.ts";
import { shortId, withoutControls } from "../../../shared/text.ts";
import { webAddress } from "../../../shared/web-address.ts";
import { addItem } from "../../record/items.ts";
import type { Writer } from "../../store/history.ts";
import { attemptsOf } from "../attempt-view.ts";
import { runRow } from "../queries.ts";

/** On one line and without markup, so that an agent's text cannot pass for another finding or its mark. */
const literal = (text: string) =>
  withoutControls(text)
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[\\`*_[\]<~&]|^[#>+-]/g, "\\$&");

function describeFinding({ claim, url, quote, mark, reason }: CheckedFinding) {
  const link = webAddress(url)?.href;
  return [
    `- **${MARK_WORDS[mark]}**${reason ? ` (${literal(reason)})` : ""}${claim ? `: ${literal(claim)}` : ""}`,
    link && !/[\s<>]/.test(link) ? `  <${link}>` : `  ${literal(url)}`,
    `  > ${literal(quote)}`,
  ].join("\n");
}

const describeResearch = (source: string, { answer, findings }: CheckedResearch) =>
  [
    `Findings of ${source}. Muster looked for each quote on its page; the rest is the agent's claim.`,
    answer && withoutControls(answer).trim().replace(/^/gm, "> "),
    `${tally(findings)}.`,
    findings.map(describeFinding).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");

/** Adds a run's checked findings to a ticket, as a comment. */
export function attachFindings(writer: Writer, prefix: string, wanted: Attachment) {
  const run = runRow(writer.db, prefix);
  const research = attemptsOf(writer.db, run.id)
    .filter(({ id, isSuperseded }) => (wanted.attempt ? id === wanted.attempt : !isSuperseded))
    .flatMap((attempt) => researchOf(attempt) ?? [])
    .at(-1);
  const source = `run ${shortId(run.id)}`;
  if (!research) {
    throw new MusterError(
      "not-found",
      `There are no checked findings in ${source}. They come from a verify-quotes step.`,
    );
  }
  const ticket = wanted.ticket ?? run.ticket;
  if (!ticket) throw new MusterError("invalid", "This run has no ticket of its own. Name one.");
  const text = describeResearch(`${source} (${literal(run.name)})`, research);
  return addItem(writer, "comment", parse(NewComment, { ticket, text }, "The comment"));
}
