import { itemAddress } from "../../../shared/forge.ts";
import type { ListedCommit } from "../../../shared/pull.ts";
import { headline, shortSha } from "../../../shared/text.ts";
import type { Verdict } from "../../../shared/verdict.ts";
import type { Code, Work } from "../../../shared/work.ts";
import type { Project } from "../../agents/project.ts";
import { isSamePath, pathOn } from "../../forge/addresses.ts";
import type { PullText } from "../../forge/forge.ts";
import type { Hosted } from "../../forge/sites.ts";
import { ticketIfAny } from "../../record/ticket-queries.ts";
import { standingVerdicts } from "../../record/verdicts.ts";
import { checksFor } from "../checks/checks.ts";
import {
  asCode,
  asManyAsFit,
  asProse,
  knownSecrets,
  withoutClosing,
  withoutMentions,
  withoutPaths,
  withoutSecrets,
} from "../outgoing.ts";

const [START, END] = ["<!-- muster:evidence -->", "<!-- /muster:evidence -->"];
const TITLE_CHARS = 200;
const LINE_CHARS = 400;
const PARAGRAPH_CHARS = 1500;
const DESCRIPTION_CHARS = 3000;
const SECTION_CHARS = 25_000;

/** One line of someone else's text that is fit to leave this machine. */
type Clean = (text: string, chars?: number) => string;

/** As many lines as a pull request has room for. */
function fitting(lines: string[]) {
  const shown = asManyAsFit(lines, SECTION_CHARS);
  return shown.length < lines.length ? [...shown, "", `And ${lines.length - shown.length} more.`] : shown;
}

function verdictRow({ kind, by, passed, stale, summary, evidence, base, head }: Verdict, clean: Clean) {
  const outcome = kind === "check" ? (passed ? "passed" : "failed") : passed ? "approved" : "rejected";
  const cells = [
    asProse(clean(by)),
    `${passed ? outcome : `**${outcome}**`}${stale ? " (**stale**)" : ""}`,
    evidence.command ? asCode(clean(evidence.command)) : asProse(clean(summary)),
    evidence.exitCode ?? "",
    `\`${shortSha(base)}\``,
    `\`${shortSha(head)}\``,
  ];
  return `| ${cells.join(" | ")} |`;
}

function evidenceOf(
  criteria: string[],
  verdicts: Verdict[],
  notRun: string[],
  { base, head }: Code,
  clean: Clean,
) {
  const table = ["| By | Verdict | Command or reason | Exit code | Base | Head |", `${"| --- ".repeat(6)}|`];
  return [
    START,
    ...(criteria.length > 0
      ? ["### Criteria", "", ...fitting(criteria.map((text) => `- ${asProse(clean(text))}`)), ""]
      : []),
    "### Verdicts",
    "",
    `Head \`${head}\`, on the base \`${base}\`.${verdicts.some(({ stale }) => stale) ? " A stale verdict is of other code." : ""}`,
    "",
    ...(verdicts.length > 0
      ? fitting([...table, ...verdicts.map((verdict) => verdictRow(verdict, clean))])
      : ["No check or review has judged this work."]),
    "",
    ...(notRun.length > 0 ? [`Checks that have not run: ${asProse(clean(notRun.join(", ")))}.`, ""] : []),
    END,
  ].join("\n");
}

/** A forge closes only its own issues. */
function issueLine(issue: string, target: Hosted) {
  const address = itemAddress(issue);
  if (!address) return "";
  const path = pathOn(target.site, { ...address, hostname: new URL(address.origin).hostname });
  return path ? `Closes ${isSamePath(path, target.path) ? "" : path}#${address.number}` : `For <${issue}>`;
}

/** The evidence is renewed where it still stands between its marks. What people wrote around it stays. */
function renewed(body: string, evidence: string) {
  const [start, end] = [body.indexOf(START), body.lastIndexOf(END)];
  return start < 0 || end < start ? body : body.slice(0, start) + evidence + body.slice(end + END.length);
}

/** What a run knows of the change, to stand above the evidence. */
export type Account = { description?: string; cause?: string; reproduction?: string };

function accountOf({ description = "", cause, reproduction }: Account, clean: Clean) {
  const paragraphs = description.split(/\n\s*\n/).map((text) => asProse(clean(text, PARAGRAPH_CHARS)));
  return [
    ...asManyAsFit(paragraphs, DESCRIPTION_CHARS),
    cause && `**Cause, as diagnosed:** ${asProse(clean(cause, PARAGRAPH_CHARS))}`,
    reproduction &&
      `**Reproduction, which failed before the change:** ${asCode(clean(reproduction, PARAGRAPH_CHARS), false)}`,
  ];
}

type Context = {
  account?: Account;
  code: Code;
  target: Hosted;
  commits: ListedCommit[];
  existing?: PullText;
};

export async function draftPullText(
  project: Project,
  work: Work,
  { code, target, commits, existing, account = {} }: Context,
): Promise<PullText> {
  const secrets = await knownSecrets(project, work);
  const clean: Clean = (text, chars = LINE_CHARS) =>
    headline(
      withoutPaths(withoutSecrets(text.slice(0, chars * 10), secrets), project, work).replace(/\s+/g, " "),
      chars,
    );
  const { ticket, verdicts } = project.store.read((db) => ({
    ticket: ticketIfAny(db, work.ticket),
    verdicts: standingVerdicts(db, { work: work.key, driver: project.id }, code),
  }));
  const notRun = (await checksFor(project, work, code))
    .map(({ name }) => name)
    .filter((name) => !verdicts.some(({ kind, by }) => kind === "check" && by === name));
  const evidence = evidenceOf(ticket?.criteria ?? [], verdicts, notRun, code, clean);
  if (existing) return { title: existing.title, body: renewed(existing.body, evidence) };
  const title = ticket?.title ?? commits.at(-1)?.subject ?? work.title;
  return {
    title: withoutMentions(withoutClosing(clean(title, TITLE_CHARS))) || work.title,
    body: [ticket?.issue && issueLine(ticket.issue, target), ...accountOf(account, clean), evidence]
      .filter(Boolean)
      .join("\n\n"),
  };
}
