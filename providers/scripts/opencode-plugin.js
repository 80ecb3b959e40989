// OpenCode loads this as a plugin. It reports state, usage and the last message, and lets the project's checks run.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";

/**
 * @typedef {{ input: number, output: number, reasoning: number, cache: { write: number } }} Tokens
 * @typedef {{ id: string, parentID?: string, cost?: number, tokens?: Tokens }} Session
 * @typedef {{ name: string, data?: { message?: string } }} Failure
 * @typedef {{ type: string, sessionID: string, text?: string, time?: { end?: number } }} Part
 * @typedef {{ part: Part, id: string, requestID: string, sessionID?: string, info: Session, status: { type: string },
 *   error?: Failure, permission: string, patterns: string[], questions: { question: string }[] }} Properties
 * @typedef {{ session: { promptAsync(request: object): Promise<{ error?: Failure }> } }} Client
 * @typedef {Record<string, string | Record<string, string>>} Permissions
 * @typedef {Record<string, { enabled?: boolean }>} Servers
 */

const { MUSTER_REPORTS, MUSTER_CHECKS = "[]" } = process.env;
// An OpenCode that this one starts loads the plugin too, and must not report in its name.
delete process.env.MUSTER_REPORTS;

/** @type {Map<string, Session>} */
const sessions = new Map();
/** The permissions and questions that wait for an answer, as reports. @type {Map<string, string>} */
const waiting = new Map();
/** The last report of each kind. @type {Record<string, string>} */
const sent = {};
/** @type {string | undefined} */
let current;
/** What the turn ends with. OpenCode goes idle after an error or Esc too. @type {string | undefined} */
let outcome;

/** @param {"state" | "usage"} kind @param {string} line */
function report(kind, line) {
  if (MUSTER_REPORTS && sent[kind] !== line) appendFileSync(MUSTER_REPORTS, `${line}\n`);
  sent[kind] = line;
}

/** @param {string} text */
const message = (text) => `msg=${Buffer.from(text.slice(0, 500)).toString("base64")}`;

/** @param {string} id @returns {string} */
function rootOf(id) {
  const parent = sessions.get(id)?.parentID;
  return parent ? rootOf(parent) : id;
}

function reportUsage() {
  let [tokens, dollars] = [0, 0];
  for (const { id, tokens: used, cost = 0 } of sessions.values()) {
    if (!used || rootOf(id) !== current) continue;
    tokens += used.input + used.output + used.reasoning + used.cache.write;
    dollars += cost;
  }
  if (current) report("usage", `session=${current}:tokens=${tokens}:dollars=${dollars}`);
}

const reportBusy = () => report("state", [...waiting.values()][0] ?? "state=working");

/** A subagent's dialog stops the whole turn, so these count from any session. @param {string} type @param {Properties} about */
function followDialogs(type, about) {
  if (type === "permission.asked") {
    const asked = message(`Allow ${about.permission}: ${about.patterns.join(", ")}`);
    waiting.set(about.id, `state=blocked:kind=permission:${asked}`);
  } else if (type === "question.asked") {
    waiting.set(about.id, `state=blocked:kind=question:${message(about.questions[0]?.question ?? "")}`);
  } else if (!waiting.delete(about.requestID)) return;
  reportBusy();
}

/** @param {string} type @param {Properties} about */
function followTurn(type, { sessionID, status, error }) {
  if (type === "session.status" && status.type !== "idle") {
    current = sessionID;
    outcome = "state=done";
    reportUsage();
    reportBusy();
  } else if (type === "session.error") {
    const why = message(error?.data?.message ?? error?.name ?? "");
    outcome = error?.name === "MessageAbortedError" ? "state=idle" : `state=error:${why}`;
    report("state", outcome);
  } else if (type === "session.idle" && outcome) {
    waiting.clear();
    report("state", outcome);
  }
}

/** Only the model's own text has an end time. @param {Part} part */
function keepMessage({ type, sessionID, text, time }) {
  if (!MUSTER_REPORTS || type !== "text" || !time?.end || !text?.trim() || sessionID !== current) return;
  writeFileSync(`${MUSTER_REPORTS}.message`, text, { mode: 0o600 });
}

/**
 * The mode asks before every command by the rule "bash*", which holds even if this plugin is not loaded.
 * This puts the checks and the user's own rules in its place. The last rule that matches wins.
 * @param {Permissions} permission
 */
function refineAsking(permission) {
  if (permission["bash*"] !== "ask") return;
  const own = permission.bash ?? permission["*"] ?? {};
  const rules = Object.entries(typeof own === "string" ? { "*": own } : own);
  /** A rule has no escape for its wildcards. @type {string[]} */
  const checks = JSON.parse(MUSTER_CHECKS).filter((/** @type {string} */ check) => !/[*?]/.test(check));
  const allowed = rules.some(([pattern, action]) => pattern === "*" && action === "deny") ? [] : checks;
  delete permission["bash*"];
  delete permission.bash;
  permission.bash = Object.fromEntries([
    ["*", "ask"],
    ...rules.filter(([pattern]) => pattern === "*"),
    ...allowed.map((check) => [check, "allow"]),
    ...rules,
  ]);
}

/** Their tools are denied, but OpenCode would still start them. @param {Servers} servers */
function switchOffOwnServers(servers) {
  for (const [name, server] of Object.entries(servers)) if (name !== "muster") server.enabled = false;
}

/** On a resumed session, OpenCode's screen ignores --prompt. @param {Client} client */
async function submitResumePrompt(client) {
  const { session, prompt } = JSON.parse(readFileSync(new URL("start.json", import.meta.url), "utf8"));
  if (!MUSTER_REPORTS || !session || !prompt) return;
  const { error } = await client.session.promptAsync({
    path: { id: session },
    body: { parts: [{ type: "text", text: prompt }] },
  });
  if (error) report("state", `state=error:${message(error.data?.message ?? error.name)}`);
}

/** @param {{ client: Client }} given */
export default async ({ client }) => ({
  /** @param {{ permission?: Permissions, mcp?: Servers, default_agent?: string }} config */
  config({ permission = {}, mcp = {}, default_agent }) {
    refineAsking(permission);
    if (default_agent === "sealed") switchOffOwnServers(mcp);
    // Not awaited: OpenCode answers only once its plugins are set up.
    submitResumePrompt(client).catch((error) => report("state", `state=error:${message(String(error))}`));
  },

  /** @param {{ event: { type: string, properties: Properties } }} given */
  event({ event: { type, properties } }) {
    const { sessionID } = properties;
    if (type === "session.created" || type === "session.updated") {
      sessions.set(properties.info.id, properties.info);
      reportUsage();
    } else if (type === "message.part.updated") keepMessage(properties.part);
    else if (/^(permission|question)\./.test(type)) followDialogs(type, properties);
    else if (!sessionID || rootOf(sessionID) === sessionID) followTurn(type, properties);
  },
});
