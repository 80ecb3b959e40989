import { randomUUID } from "node:crypto";
import { relative } from "node:path";
import { ownValue } from "../../shared/collections.ts";
import type { Combo, Inputs } from "../../shared/combo.ts";
import { MusterError } from "../../shared/error.ts";
import { MUSTER, PERSON } from "../../shared/history.ts";
import type { NewRun, Run } from "../../shared/run.ts";
import { headline } from "../../shared/text.ts";
import type { Snapshot } from "../../shared/worktree.ts";
import type { Project } from "../agents/project.ts";
import { type Site, startAt } from "../agents/trees/trees.ts";
import { COMBOS, findSaved } from "../config/saved.ts";
import { releaseDeadOwners, startOnTicket } from "../record/claims.ts";
import { ticketRow } from "../record/ticket-queries.ts";
import type { Writer } from "../store/history.ts";
import { whereToReview } from "./actions/gather-diff.ts";
import { ticketFacts } from "./checks/built-in-checks.ts";
import { lookAtFiles } from "./files.ts";
import { type Crew, freeze, refuseProblems } from "./freeze.ts";
import type { RunRow } from "./queries.ts";
import { onceUnderWay } from "./steering/control.ts";

const SUBJECT_CHARS = 60;

function settleInputs({ name: combo, inputs = [] }: Combo, given: Inputs = {}): Inputs {
  const names = inputs.map(({ name }) => name);
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const known = names.length > 0 ? `Its inputs are: ${names.join(", ")}.` : "It takes none.";
    throw new MusterError("invalid", `"${combo}" has no input "${unknown}". ${known}`);
  }
  const settled = inputs.map(({ name, default: fallback }) => {
    const value = ownValue(given, name)?.trim() ? given[name] : fallback;
    if (value !== undefined) return [name, value];
    throw new MusterError(
      "invalid",
      `"${combo}" needs the input "${name}" (--input ${name}=TEXT on the command line).`,
    );
  });
  return Object.fromEntries(settled);
}

/** What a workflow adds to a run that it starts: a wave for one of its rows, or intake for a request. */
export type Errand = Crew & {
  columns: Partial<Pick<RunRow, "wave" | "goal" | "learnings" | "request" | "subject">>;
  /** The id for a new worktree, so that one which a crash left behind is used again. */
  treeId?: string;
  /** Written together with the run. */
  alongside(writer: Writer, run: string, site: Site): void;
};

/** Writes the run, and leaves the rest to the engine. Returns its id. */
export async function recordRun(project: Project, request: NewRun, errand?: Errand) {
  const { store } = project;
  const asked = typeof request.combo === "string" ? findSaved(project, COMBOS, request.combo) : request.combo;
  const named = request.ticket;
  const ticket = named === undefined ? undefined : store.read((db) => ticketRow(db, named));
  const { combo, problems, ...frozen } = await freeze(
    project,
    asked,
    {
      hasTicket: ticket !== undefined,
      ticketPaths: ticket?.paths,
    },
    errand,
  );
  refuseProblems(problems);
  const inputs = settleInputs(combo, request.inputs);
  const { reviewed, ...where } = await whereToReview(project, combo, request);
  const task = Object.keys(inputs).find((name) => ownValue(request.inputs ?? {}, name)?.trim());
  const subject = headline(reviewed ?? (task ? inputs[task] : "") ?? "", SUBJECT_CHARS) || undefined;
  await project.host();

  const id = randomUUID();
  const accept = (writer: Writer, site: Site, start: Snapshot | null) => {
    const { db, now } = writer;
    releaseDeadOwners(writer);
    const notes = [...site.notes, ...problems.map(({ step, message }) => `${step}: ${message}`)];
    writer.insert("run", {
      id,
      driver: project.id,
      name: combo.name,
      ticket: ticket?.id,
      start,
      inputs,
      subject,
      isReview: reviewed !== undefined,
      ...errand?.columns,
      worktree: site.worktree,
      base: site.base,
      folder: relative(site.folder, site.cwd) || undefined,
      ...frozen,
      combo: { ...combo, budget: request.budget ?? combo.budget },
      events: notes.map((text) => ({ at: now, text })),
      state: "running",
      stopRequested: false,
      since: now,
      startedAt: now,
      ticketAtStart: ticket && ticketFacts(db, ticket.id),
    });
    if (ticket) startOnTicket(writer, ticketRow(db, ticket.id), { id }, request.goAhead);
    errand?.alongside(writer, id, site);
  };
  const name = ticket?.title ?? subject ?? combo.name;
  await startAt(project, where, { name, ticket: ticket?.id, id: errand?.treeId }, async (site) => {
    const start = await lookAtFiles(project, id, site.folder);
    await store.write(errand ? MUSTER : PERSON, (writer) => accept(writer, site, start), { durable: true });
  });
  return id;
}

export const startRun = async (project: Project, request: NewRun, errand?: Errand): Promise<Run> =>
  onceUnderWay(project, await recordRun(project, request, errand));
