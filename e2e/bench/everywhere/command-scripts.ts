import { randomUUID } from "node:crypto";
import type { Run } from "../../../shared/run.ts";
import { DRAFT, SOURCE } from "../../fixtures/intake.ts";
import { SCRIPTED_PROVIDERS } from "../../fixtures/scripted-providers.ts";
import { row } from "../../fixtures/waves.ts";
import { type Made, type Project, stepsOf } from "./project.ts";

/** Runs and times one command. Its words are split at spaces, but a `${value}` stays whole. */
export type Time = <Answer = Made>(words: TemplateStringsArray, ...values: string[]) => Promise<Answer>;

type Script = ($: Time, project: Project, asAgent: (id: string) => Time) => Promise<unknown>;

/** Commands that no script times, by the start of their names, with the reason. */
export const LEFT_OUT = {
  "serve, mcp": "They run until they are ended. See the start of `muster`, and `npm run bench -- record`.",
  "stop, demo": "Their time is that of ending or starting agents.",
  "autostart on, autostart off, provider login, forge login, forge logout, pr, intake mail":
    "Their time is a service manager's, another CLI's, a forge's or a mail server's.",
  "intake extract, intake answer, intake retry, intake message, wave opinion, run answer, run to-wave, run attach, run allow, run confirm, run dismiss, findings, grill":
    "They need a model's answer or a failed delivery first.",
  "checks add, checks send": "They need a CI file, or a check that has failed.",
  "wave retry, wave merge, wave learn, wave next":
    "They need rows that have run. See `npm run bench -- waves`.",
};

async function itemCommands($: Time, kind: string, { id }: Made, field = "--title") {
  await $`${kind} edit ${id} ${field} Renamed`;
  await $`${kind} list`;
  for (const action of ["show", "history", "delete", "restore"]) await $`${kind} ${action} ${id}`;
}

const item =
  (kind: string): Script =>
  async ($) =>
    itemCommands($, kind, await $`${kind} add Refunds`);

/** An agent that has left a new file in a worktree of its own. */
async function newWork({ muster }: Project) {
  const prompt = `[[sh seq 500 > ${randomUUID()}.txt]]`;
  const agent = await muster.json<Made>("agent", "start", "--provider", "scripted", "--worktree", prompt);
  await muster.json("agent", "wait", agent.id);
  return agent.id;
}

/** Each script leaves the project much as it found it, so that it can run again. */
export const SCRIPTS: Record<string, Script> = {
  async server($, { muster }) {
    await $`--no-open`;
    await $`status`;
    await $`link`;
    await $`attention`;
    await $`usage`;
    await $`limits`;
    await $`origin add https://muster.example.com`;
    await $`origin list`;
    await $`origin remove muster.example.com`;
    await muster.token();
    const devices = await $<Made[]>`device list`;
    await $`device revoke ${devices.at(-1)?.id ?? ""}`;
    await $`restart`;
  },

  async config($, { file }) {
    await $`provider add ${file("again.json", { ...SCRIPTED_PROVIDERS[0], id: `tool-${Date.now()}` })}`;
    await $`provider list`;
    await $`role set worker --provider plain`;
    await $`role list`;
    await $`skill list`;
    await $`forge list`;
    await $`trust --yes`;
    await $`doctor`;
    await $`autostart status`;
    await $`autostart print`;
  },

  async completion($) {
    await $`completion bash`;
    await $`__complete ${"muster ticket show "}`;
  },

  async agent($) {
    const { id } = await $`agent start --provider scripted ${"[[say Done.]]"}`;
    await $`agent wait ${id}`;
    await $`agent list`;
    await $`agent show ${id}`;
    await $`agent screen ${id}`;
    await $`agent rename ${id} Renamed`;
    await $`agent send ${id} Thanks`;
    await $`agent stop ${id}`;
    await $`agent resume ${id}`;
    await $`agent stop ${(await $`agent continue ${id} --provider scripted`).id}`;
  },

  async inside(_, { muster, text }, asAgent) {
    const agent = await muster.json<Made>("agent", "start", "--provider", "scripted", "[[hang]]");
    await asAgent(agent.id)`ticket claim`;
    await asAgent(agent.id)`report done --summary ${text.slice(0, 5000)}`;
    await muster.json("agent", "stop", agent.id);
  },

  async ticket($, { ticket }) {
    const added = await $`ticket add Refunds`;
    await itemCommands($, "ticket", added);
    await $`ticket move ${added.id} ready`;
    await $`ticket depend ${added.id} ${ticket}`;
    await $`ticket search refund7 cents`;
    await $`ticket context ${ticket}`;
  },
  goal: item("goal"),
  requirement: item("requirement"),
  "test-case": item("test-case"),
  async epic($, { epic }) {
    const added = await $`epic add Refunds`;
    await itemCommands($, "epic", added);
    await $`epic depend ${added.id} ${epic}`;
    await $`epic dependencies`;
  },
  async decision($) {
    const added = await $`decision add Cents --reason Rounding`;
    await itemCommands($, "decision", added);
    await $`decision require ${added.id}`;
  },
  comment: async ($, { ticket }) =>
    itemCommands($, "comment", await $`comment add ${ticket} Safari`, "--text"),
  async proposal($, { muster }) {
    const agent = await muster.mcp();
    for (const title of [randomUUID(), randomUUID()])
      await agent.callTool({ name: "create_requirement", arguments: { title } });
    await agent.close();
    const [one = "", other = ""] = (await $<Made[]>`proposal list`).map(({ id }) => id).slice(-2);
    await $`proposal show ${one}`;
    await $`proposal accept ${one}`;
    await $`proposal reject ${other}`;
  },

  async exchange($, { file }) {
    await $`import ${file("tickets.csv", `Title\n${randomUUID()}\n`)}`;
    await $`export --format csv`;
    await $`restore --list`;
  },

  async combo($, { file, size }) {
    await $`combo list`;
    await $`combo show feature`;
    await $`combo check ${file("long.json", { name: "chain", steps: stepsOf(size.steps) })}`;
    await $`combo stats chain`;
  },

  async run($, { file, muster, run, attempt }) {
    await $`run list`;
    for (const action of ["show", "wait", "export"]) await $`run ${action} ${run}`;
    await $`handoff ${attempt}`;
    const steps = [
      { kind: "agent", name: "work", provider: "scripted", prompt: "[[ask Ready?]]" },
      ...["first", "second"].map((name) => ({ kind: "approval", name })),
      { kind: "check", name: "last", command: "cat" },
    ];
    const { id } = await $<Run>`combo run ${file("steered.json", { name: "steered", steps })}`;
    const untilItWaits = () => muster.run(["run", "wait", id]);
    await untilItWaits();
    for (const action of ["pause", "resume", "take-over", "hand-back"]) await $`run ${action} ${id}`;
    await $`run rule ${id} done`;
    for (const action of ["approve", "reject", "retry", "stop"]) {
      await untilItWaits();
      await $`run ${action} ${id}`;
    }
  },

  async wave($, { file, plan, wave }) {
    await $`wave list`;
    await $`wave show ${wave}`;
    await $`wave plan ${wave}`;
    const draft = await $`wave add ${plan}`;
    await $`wave edit ${draft.id} ${plan}`;
    await $`wave delete ${draft.id}`;
    const rows = [row("P1", { script: "sleep 600" })];
    const { id } = await $`wave add ${file("slow.json", { name: "Slow", provider: "plain", rows })}`;
    for (const action of ["start", "authorize", "withdraw", "pause", "resume", "close", "wait", "aside"])
      await $`wave ${action} ${id}`;
  },

  async intake($, { file, text }) {
    const { id } =
      await $`intake add ${file("request.txt", `${randomUUID()} ${text}${SOURCE}`)} --no-provider`;
    await $`intake edit ${id} ${file("draft.json", DRAFT)}`;
    await $`intake edit ${id} ${file("draft.json", { title: "Export a year" })}`;
    for (const action of ["show", "wait", "original", "diff", "discard", "restore"])
      await $`intake ${action} ${id}`;
    for (const action of ["list", "destinations", "settings"]) await $`intake ${action}`;
    await $`intake question add ${id} When?`;
    const question = (await $<{ questions: Made[] }>`intake question list ${id}`).questions.at(-1)?.id ?? "";
    await $`intake question edit ${id} ${question} Why?`;
    await $`intake ask ${id}`;
    for (const action of ["reject", "restore", "reject"])
      await $`intake question ${action} ${id} ${question}`;
    await $`intake destination ${id} board`;
    const { draft } = await $<{ draft: number }>`intake action ${id}`;
    await $`intake approve ${id} --draft ${String(draft)} --to board`;
    for (const action of ["token", "revoke"]) await $`intake webhook ${action}`;
  },

  async review($, project) {
    const work = await newWork(project);
    await $`review list`;
    const { files } = await $<{ files: { path: string }[] }>`review show ${work}`;
    await $`review diff ${work}`;
    const comment = () => $`review comment ${work} ${`${files[0]?.path}:1`} Cents`;
    const { id } = await comment();
    await $`review edit ${id} Euros`;
    await $`review delete ${id}`;
    await comment();
    await $`review send ${work}`;
    await $`review reject ${work} Wrong`;
    await $`checks list`;
    await $`checks propose`;
    await $`commit ${work} -m Numbers`;
    await project.git.sh("git commit -qm Meanwhile --allow-empty");
    await $`update ${work}`;
    await $`check ${work}`;
    await $`review approve ${work}`;
    await $`verdicts ${work}`;
    await $`merge ${work}`;
  },

  async worktree($, project) {
    const work = await newWork(project);
    await $`worktree list`;
    await $`worktree path ${work}`;
    await $`worktree editor true`;
    await $`worktree open ${work}`;
    await $`worktree shell ${work}`;
    await $`worktree run ${work} dev`;
    const { worktree } = await project.muster.json<{ worktree: string }>("agent", "show", work);
    await $`worktree remove ${worktree} --force`;
    const saved = (await $<Made[]>`worktree saved`).at(-1)?.id ?? "";
    await $`worktree restore ${saved}`;
    await $`worktree forget ${saved}`;
  },
};
