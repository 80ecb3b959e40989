import { basename } from "node:path";
import { eq } from "drizzle-orm";
import { MusterError } from "../../../shared/error.ts";
import { PERSON } from "../../../shared/history.ts";
import type { Created, Destination } from "../../../shared/request/request-work.ts";
import { shortId } from "../../../shared/text.ts";
import type { Project } from "../../agents/project.ts";
import { issueAddress } from "../../forge/addresses.ts";
import { ForgeError, notAnApi } from "../../forge/failures.ts";
import { clientOf } from "../../forge/forge.ts";
import { loginTo } from "../../forge/logins.ts";
import { ANSWER_MS, createRequests } from "../../forge/requests.ts";
import { addressOf, type Hosted } from "../../forge/sites.ts";
import { createTicket } from "../../record/tickets.ts";
import { tickets } from "../../store/tables/project-tables.ts";
import { markerOf } from "./action.ts";
import type { WorkAttempt } from "./attempts.ts";
import { destinationOf, findTarget } from "./destinations.ts";

// The forge's clock is not this machine's.
const CLOCK_MARGIN_MS = 24 * 60 * 60 * 1000;

/** The way to make work at one destination, and to find what an attempt made there. */
export type Maker = {
  /** How long it may go on working on a call after Muster has lost sight of that. */
  settleMs: number;
  account(): Promise<string | null>;
  make(attempt: WorkAttempt): Promise<Created>;
  find(attempt: WorkAttempt): Promise<Created | undefined>;
};

function ticketMaker({ id: project, root, store }: Project): Maker {
  const created = (ticket: string) => ({
    name: `ticket ${shortId(ticket)} of ${basename(root)}`,
    project,
    ticket,
  });
  return {
    settleMs: 0,
    account: async () => null,
    async make({ id, approval: { title, body: description, criteria, assignee } }) {
      const ticket = { title, description, criteria, assignee };
      await store.write(PERSON, (writer) => createTicket(writer, ticket, id), { durable: true });
      return created(id);
    },
    find: async ({ id }) =>
      store.read((db) => db.select({ id: tickets.id }).from(tickets).where(eq(tickets.id, id)).get()) &&
      created(id),
  };
}

async function issueMaker(project: Project, hosted: Hosted): Promise<Maker> {
  const { site, path } = hosted;
  const login = await loginTo(project, site);
  // A stranger could neither create the issue nor see all that exist.
  if (!login)
    throw new MusterError(
      "refused",
      `There is no login to ${site.url}. Log in with "muster forge login ${site.url}" or in Settings.`,
    );
  const forge = await clientOf(site, createRequests(site, login));
  const repository = forge.repository(path);
  function created(number: number) {
    if (!Number.isSafeInteger(number)) throw notAnApi(site);
    const url = issueAddress(site.kind, addressOf(hosted), number);
    return { name: `${destinationOf(hosted).name}#${number}`, url, number };
  }
  return {
    // By default a minute, after which GitLab ends a request. GitHub does so sooner.
    settleMs: 2 * ANSWER_MS,
    account: () =>
      forge.user().catch((error) => {
        // An app's token may create issues, but is no user.
        if (error instanceof ForgeError && error.status === 403) return null;
        throw error;
      }),
    make: async ({ approval }) => created(await repository.createIssue(approval)),
    async find({ request, account, at }) {
      const marker = markerOf(request);
      const issue = (await repository.issuesSince(at - CLOCK_MARGIN_MS)).find(
        ({ body, author }) =>
          (!account || !author || author === account) && body.split(/\r?\n/).includes(marker),
      );
      return issue && created(issue.number);
    },
  };
}

export async function makerAt(project: Project, { to }: Destination) {
  const target = await findTarget(project, to);
  return "board" in target
    ? ticketMaker(await project.project(target.board.id))
    : issueMaker(project, target);
}
