import { dirname, resolve } from "node:path";
import { glob } from "tinyglobby";
import { codeOf } from "../../shared/error.ts";
import { MAX_LIVE_AGENTS } from "../../shared/limits.ts";
import type { Provider, Transcript } from "../../shared/provider.ts";
import { takesSessionId } from "./command.ts";
import type { Environment } from "./environment.ts";
import { lastMessageIn, sum, type TranscriptReader, transcriptReader } from "./transcript.ts";
import { accountEnvironment, fillIn, firstFilled } from "./variables.ts";

export type ConversationQuery = {
  /** The agent's id. */
  id: string;
  cwd: string;
  /** The user's environment, without the provider's own variables. */
  env: Environment;
  /** The latest value of each field in the agent's reports file. */
  reported?: Record<string, string | undefined>;
  /** The conversation that the agent was last known to be in. */
  session?: string;
};

/** The totals are those of `session`: they go on after a resume, and start again when it changes. */
export type Conversation = {
  /** Given once the CLI can resume it. */
  session?: string;
  /** Input, output, reasoning and cache writes, of subagents too. Cache reads are left out. */
  tokens?: number;
  dollars?: number;
  /** A CLI multiplies tokens by list prices. It does not know the bill. */
  isEstimate?: boolean;
};

// It becomes an argument and part of a pattern.
const SESSION_ID = /^\w[\w-]{0,127}$/;
const SHORT_ID_CHARS = 8;
const MAX_FOLLOWED = 2 * MAX_LIVE_AGENTS;

function findFiles(pattern: string, cwd: string, session: string) {
  const values = { session, "session.short": session.slice(0, SHORT_ID_CHARS) };
  return glob(fillIn(pattern, {}, values), { cwd, absolute: true, dot: true, expandDirectories: false });
}

function transcriptFolder(provider: Provider, { cwd, env: base }: ConversationQuery) {
  const env = accountEnvironment(provider, base);
  const folder = firstFilled(provider.transcript?.folder ?? [], env);
  return folder === undefined ? undefined : resolve(cwd, folder);
}

function sessionOf(provider: Provider, { id, reported, session }: ConversationQuery) {
  const candidates = [reported?.session, session, takesSessionId(provider) ? id : undefined];
  return candidates.find((found) => found !== undefined && SESSION_ID.test(found));
}

function followTranscript(transcript: Transcript, folder: string, session: string) {
  const find = (pattern: string, cwd: string) => findFiles(pattern, cwd, session);
  const readers = new Map<string, TranscriptReader>();
  let found: string[] = [];
  let reading: Promise<unknown> = Promise.resolve();

  async function read() {
    if (found.length === 0) found = await find(transcript.file, folder);
    const [first] = found;
    if (first === undefined) return undefined;
    const subagents = transcript.subagents ? await find(transcript.subagents, dirname(first)) : [];
    const totals = [];
    for (const file of [...found, ...subagents]) {
      const reader = readers.get(file) ?? transcriptReader(file, [transcript.tokens, transcript.dollars]);
      readers.set(file, reader);
      totals.push(await reader());
    }
    return { tokens: sum(totals.map(([tokens]) => tokens)), dollars: sum(totals.map(([, cost]) => cost)) };
  }

  function lookAgain(error: unknown) {
    if (codeOf(error) === undefined) throw error;
    found = [];
    return undefined;
  }

  return () => {
    const next = reading.then(read, read).catch(lookAgain);
    reading = next;
    return next;
  };
}

/** In order of last use. One that is dropped is read from its start again. */
const followed = new Map<string, ReturnType<typeof followTranscript>>();

function readTranscript(provider: Provider, session: string, query: ConversationQuery) {
  const { transcript } = provider;
  const folder = transcriptFolder(provider, query);
  if (!transcript || folder === undefined) return undefined;
  const key = JSON.stringify([transcript, folder, session]);
  const read = followed.get(key) ?? followTranscript(transcript, folder, session);
  followed.delete(key);
  followed.set(key, read);
  for (const oldest of [...followed.keys()].slice(0, -MAX_FOLLOWED)) followed.delete(oldest);
  return read();
}

/** Totals only grow, so the larger is the later. Zero is what a CLI records when it has no figure. */
function latest(recorded: number | undefined, reported: string | undefined) {
  const known = [recorded ?? 0, Number(reported)].filter((number) => Number.isFinite(number) && number > 0);
  return known.length > 0 ? Math.max(...known) : undefined;
}

/** An agent's conversation, from what its CLI records and reports. It is found by id, never by time or folder. */
export async function readConversation(provider: Provider, query: ConversationQuery): Promise<Conversation> {
  const { reported = {} } = query;
  const session = sessionOf(provider, query);
  const recorded = session === undefined ? undefined : await readTranscript(provider, session, query);
  const dollars = latest(recorded?.dollars, reported.dollars);
  return {
    session: recorded || !provider.transcript ? session : undefined,
    tokens: latest(recorded?.tokens, reported.tokens),
    dollars,
    isEstimate: dollars === undefined ? undefined : true,
  };
}

/** What the model said last, for a CLI whose transcript tells. */
export async function readLastMessage(provider: Provider, query: ConversationQuery) {
  const { transcript } = provider;
  const [folder, session] = [transcriptFolder(provider, query), sessionOf(provider, query)];
  if (!transcript?.message || !folder || !session) return undefined;
  const file = (await findFiles(transcript.file, folder, session)).sort().at(-1);
  return file && lastMessageIn(file, transcript.message);
}
