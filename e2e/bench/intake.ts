import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { execa } from "execa";
import type { IntakeRequest } from "../../shared/request/request.ts";
import { writeFiles } from "../fixtures/files.ts";
import { startForge } from "../fixtures/forge/index.ts";
import { addExtractor, DRAFT, SOURCE } from "../fixtures/intake.ts";
import { intakeOf } from "../fixtures/intake-work.ts";
import { startMuster } from "../fixtures/muster.ts";
import { noteMachine } from "./machine.ts";
import { cleaningUp, launchBrowser } from "./stage.ts";
import { quantile } from "./statistics.ts";
import { markdownTable, shown } from "./table.ts";

const ROUNDS = 7;
const CASES = [
  { name: "5 KB", kilobytes: 5, others: 0 },
  { name: "500 KB", kilobytes: 500, others: 0 },
  { name: "5 KB, among 1,000", kilobytes: 5, others: 1000 },
];

/** New each time, and with the cited words at its end. */
function textOf(kilobytes: number) {
  const lines = Array.from({ length: kilobytes * 16 }, () => `The log of the export has ${randomUUID()}.`);
  return `${lines.join("\n")}\n${SOURCE}`;
}

/** The median time of `act`, each time on what `prepare` gives. */
async function median<Given>(prepare: () => Given | Promise<Given>, act: (given: Given) => Promise<unknown>) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const given = await prepare();
    const began = performance.now();
    await act(given);
    times.push(performance.now() - began);
  }
  return quantile(times, 0.5);
}

const measure = ({ kilobytes, others }: (typeof CASES)[number]) =>
  cleaningUp(async (defer) => {
    const [muster, forge] = await Promise.all([startMuster(), startForge("gitlab")]);
    defer(forge.close);
    defer(muster.close);
    await forge.host(muster);
    const [intake, agent, extractor] = [
      await intakeOf(muster),
      await muster.mcp(),
      await addExtractor(muster),
    ];
    const hook = await muster.json<{ url: string; token: string }>("intake", "webhook", "token");
    for (let count = 0; count < others; count++) await intake.drafted();

    const text = () => textOf(kilobytes);
    function file() {
      writeFiles(muster.root, { "request.txt": text() });
      return join(muster.root, "request.txt");
    }
    async function drafted() {
      const { id } = await intake.call("POST", "", { text: text(), provider: null });
      return (await intake.edit(id, DRAFT)).id;
    }
    async function post(body: string) {
      const headers = { authorization: `Bearer ${hook.token}`, "content-type": "text/plain" };
      const response = await fetch(hook.url, { method: "POST", headers, body });
      if (response.status !== 201) throw new Error(await response.text());
    }
    async function submit(text: string) {
      const answer = await agent.callTool({ name: "submit_request", arguments: { text } });
      if (answer.isError) throw new Error(JSON.stringify(answer.content));
    }
    async function extract(path: string) {
      const request = await muster.json<IntakeRequest>(
        "intake",
        "add",
        path,
        "--provider",
        extractor.id,
        "--wait",
      );
      if (request.state !== "review_ready") throw new Error(`It is ${request.state}: ${request.reason}`);
    }
    const approve = (to: string) => (id: string) =>
      muster.json("intake", "approve", id, "--draft", "1", "--to", to);

    const times = {
      "Bare `node`": await median(text, () => execa(process.execPath, ["-e", ""])),
      "`intake add`": await median(file, (path) => muster.json("intake", "add", path)),
      "The webhook": await median(text, post),
      "`submit_request`": await median(text, submit),
      "`intake add --wait`, to a draft": await median(file, extract),
      "`intake approve`, to a ticket": await median(drafted, approve("board")),
      "`intake approve`, to an issue": await median(drafted, approve(`gitlab:${forge.repository.path}`)),
      "`intake list`": await median(text, () => muster.json("intake", "list")),
    };

    const page = await (await launchBrowser(defer)).newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto((await muster.json<{ url: string }>(muster.project, "--no-open")).url);
    await page.waitForURL("**/wall");
    await page.evaluate(() => navigator.serviceWorker.ready);
    async function open(id: string) {
      await page.goto(`${muster.origin}/p/${intake.project}/intake/${id}`, { waitUntil: "commit" });
      await page.waitForFunction(() => document.querySelector(".intake-text mark"));
    }
    return { ...times, "A page load, to the cited words": await median(drafted, open) };
  });

const machine = noteMachine();
const columns: Record<string, number>[] = [];
for (const one of CASES) columns.push(await measure(one));
const rows = Object.keys(columns[0] ?? {}).map((name) => [
  name,
  ...columns.map((times) => shown(times[name])),
]);
console.log(`\n${markdownTable(["p50, ms", ...CASES.map(({ name }) => name)], rows)}\n\n${machine()}`);
