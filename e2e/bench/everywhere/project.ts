import { join } from "node:path";
import { addItem } from "../../../server/record/items.ts";
import { createTicket } from "../../../server/record/tickets.ts";
import { present } from "../../../server/store/ids.ts";
import { openProjectStore } from "../../../server/store/project-store.ts";
import { PERSON } from "../../../shared/history.ts";
import { writeFiles } from "../../fixtures/files.ts";
import { DRAFT, SOURCE } from "../../fixtures/intake.ts";
import { intakeOf } from "../../fixtures/intake-work.ts";
import { type Muster, startMuster } from "../../fixtures/muster.ts";
import { projectWith } from "../../fixtures/project.ts";
import { row } from "../../fixtures/waves.ts";
import type { Setting } from "../contenders/contender.ts";
import { fill } from "../record/fill.ts";
import { addPast } from "./past.ts";
import type { Size } from "./sizes.ts";

export type Made = { id: string };
export type Project = Awaited<ReturnType<typeof setUpProject>>;

const LINE = "The export stops after 1,000 rows, as the log of last night shows.\n";
const PAST_STEPS = 3;

export const several = <T>(length: number, make: (at: number) => T) =>
  Array.from({ length }, (_, at) => make(at));

/** Commands that end at once. */
export const stepsOf = (length: number) =>
  several(length, (at) => ({ kind: "check", name: `step ${at + 1}`, command: "seq 30" }));

/** Agents that print a screen and then wait. They are shells, so that 64 of them fit in memory. */
export async function startQuietAgents(muster: Muster, count: number) {
  await muster.json("limits", "--max-agents", "128");
  const device = await muster.device();
  const project = (await device.call("POST", "/projects", { path: muster.project })).body as Made;
  const agent = { provider: "shell", prompt: "seq 100; exec cat" };
  for (let at = 0; at < count; at++) {
    const { status, body } = await device.call("POST", `/projects/${project.id}/agents`, agent);
    if (status >= 300) throw new Error(JSON.stringify(body));
  }
}

/** Gives the ticket that has the long text, and one of each kind of item. */
async function addItems(muster: Muster, size: Size, description: string) {
  const store = await openProjectStore(muster.home, muster.project);
  const ids = await store.write(PERSON, (writer) => {
    const ticket = createTicket(writer, { title: "Export all invoices", description }).id;
    const some = (kind: "goal" | "epic" | "requirement" | "testCase") =>
      present(several(size.items, (at) => addItem(writer, kind, { title: `The ${kind} ${at}` }))[0]).id;
    several(size.items, (at) => addItem(writer, "decision", { title: `Decision ${at}`, reason: LINE }));
    const [goal, epic] = [some("goal"), some("epic")];
    return { ticket, goal, epic, requirement: some("requirement"), testCase: some("testCase") };
  });
  store.close();
  return ids;
}

/** A running Muster with one project that holds some of everything, at this size. */
export async function setUpProject(size: Size, defer: Setting["defer"]) {
  const muster = await startMuster();
  defer(muster.close);
  const text = LINE.repeat((size.textKb * 1000) / LINE.length);

  /** Writes a file outside the project, and gives its path. */
  function file(name: string, content: string | object) {
    writeFiles(muster.root, { [name]: content });
    return join(muster.root, name);
  }
  async function runOf(steps: number) {
    const { run, stderr } = await muster.runCombo(stepsOf(steps), "--wait");
    if (run?.state !== "succeeded") throw new Error(stderr || run?.reason);
    return run;
  }

  await muster.addScripted();
  const git = await projectWith(muster, {
    checks: [{ name: "test", command: "true" }],
    commands: [{ name: "dev", command: "true" }],
  });
  const plan = file("plan.json", {
    name: "Morning",
    provider: "plain",
    rows: several(size.steps, (at) => row(`P${at + 1}`)),
  });
  const wave = await muster.json<Made>("wave", "add", plan);
  const [run, short] = [await runOf(size.steps), await runOf(PAST_STEPS)];
  const ended = await muster.json<Made>("agent", "start", "--provider", "plain", "[[say Done.]]");
  const work = await muster.json<Made>(
    "agent",
    "start",
    "--provider",
    "plain",
    "--worktree",
    "[[sh seq 500 > numbers.txt]]",
  );
  for (const { id } of [ended, work]) await muster.json("agent", "wait", id);
  const intake = await intakeOf(muster);
  for (let count = 0; count < size.items; count++) await intake.drafted();
  const request = await intake.call("POST", "", { text: text + SOURCE, provider: null });
  await intake.edit(request.id, DRAFT);

  // The server is not there to see rows that arrive without a history.
  await muster.json("stop");
  await fill(muster, size.tickets);
  await addPast(muster, size, { run: short.id, agent: ended.id });
  const items = await addItems(muster, size, text);
  await startQuietAgents(muster, size.agents);

  const ids = { project: intake.project, wave: wave.id, run: run.id, work: work.id, request: request.id };
  const attempt = present(run.attempts[0]).id;
  return { muster, size, text, file, plan, git, ...ids, ...items, attempt };
}
