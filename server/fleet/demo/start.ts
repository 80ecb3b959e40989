import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { PERSON } from "../../../shared/history.ts";
import type { ProjectSummary } from "../../../shared/project.ts";
import { shortId } from "../../../shared/text.ts";
import type { NewTicket } from "../../../shared/ticket.ts";
import { startAgent } from "../../agents/start.ts";
import { runnableFiles, trust } from "../../config/trust.ts";
import { createTicket } from "../../record/tickets.ts";
import { startRun } from "../../runs/start.ts";
import { ensurePrivateFolder } from "../../store/home.ts";
import type { Fleet } from "../fleet.ts";
import { demosFolder } from "./remove.ts";
import { writeSample } from "./sample.ts";

// The agent finds its script by a ticket's title, in demo/agent/changes.js.
const FEATURE: NewTicket = {
  title: "Add discount codes",
  description: "The code `WELCOME10` takes 10% off an order.",
  criteria: [
    "The discount is in whole cents",
    "An unknown code is refused",
    "The receipt shows the discount",
  ],
  status: "ready",
  priority: "high",
  labels: ["feature"],
};
const BUG: NewTicket = {
  title: "Fix $12.05 printing as $12.5",
  description: "A receipt drops the zero from amounts with fewer than ten cents.",
  status: "ready",
  labels: ["bug"],
  paths: ["src/money.js"],
};
const OTHERS: NewTicket[] = [
  {
    title: "Refuse a quantity below one",
    description: "A cart with -1 mugs lowers the bill.",
    status: "ready",
    labels: ["bug"],
    paths: ["src/cart.js"],
  },
  { title: "Ship orders from $50 for free", status: "done", labels: ["feature"] },
];

/** Makes a new sample project and sets its agents to work, by the calls that a person would make. */
export async function startDemo(fleet: Fleet): Promise<ProjectSummary> {
  // A name is never used twice: the backup of a deleted demo would be offered in place of the new one.
  const folder = join(ensurePrivateFolder(demosFolder(fleet.home)), `demo-shop-${shortId(randomUUID())}`);
  mkdirSync(folder);
  await writeSample(folder);

  const summary = await fleet.addProject(folder);
  const project = await fleet.project(summary.id);
  await trust(project, runnableFiles(project));
  const { feature, bug } = await project.store.write(PERSON, (writer) => {
    for (const ticket of OTHERS) createTicket(writer, ticket);
    return { feature: createTicket(writer, FEATURE), bug: createTicket(writer, BUG) };
  });

  await startAgent(project, { preset: "Start here" });
  await startRun(project, { combo: "Ticket to merge", ticket: feature.id, worktree: true });
  await startAgent(project, { provider: "muster-demo", ticket: bug.id, worktree: true });
  await startAgent(project, { preset: "Put TODOs on the board" });
  return summary;
}
