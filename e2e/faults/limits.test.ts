import { closeSync, openSync, readFileSync, truncateSync, writeSync } from "node:fs";
import { join } from "node:path";
import { shell } from "../../server/runs/test-steps.ts";
import { writeFiles } from "../fixtures/files.ts";
import { describe, expect, test } from "../fixtures/vitest.ts";
import { row } from "../fixtures/waves.ts";

const [KB, MB] = [1024, 1024 * 1024];
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

/** Each of Muster's processes dies past 2 GB of data or `seconds` of processor time, which a busy machine does not change. */
async function capped(muster, seconds = 60) {
  muster.runThrough("prlimit", `--data=${2048 * MB}`, `--cpu=${seconds}`);
  const { url } = await muster.json(muster.project, "--no-open");
  const device = await muster.device();
  const api = async (method, path, json) =>
    (await device.call(method, `/projects/${new URL(url).pathname.slice(3)}${path}`, json)).body;
  /** The command gets too little time to do the work first. */
  async function refusal(args, input = "") {
    muster.runThrough("prlimit", `--data=${512 * MB}`, "--cpu=4");
    const { exitCode, stderr } = await muster.run(args, { input });
    muster.runThrough("prlimit", `--data=${2048 * MB}`, `--cpu=${seconds}`);
    expect(exitCode).toBe(1);
    return stderr;
  }
  return { api, refusal };
}

describe.runIf(process.platform === "linux")("limits", { tags: ["full"], timeout: 400_000 }, () => {
  test("64 and 128 agents live, and the next is refused", async ({ muster }) => {
    const { api, refusal } = await capped(muster);
    const start = () => api("POST", "/agents", { provider: "shell", prompt: "echo ready; exec sleep 600" });
    for (const count of [64, 128]) {
      const last = (await Promise.all(times(64, start))).at(-1);
      await expect.poll(async () => (await api("GET", `/agents/${last.id}/screen`)).text).toBe("ready");
      expect((await api("GET", "/agents")).filter(({ alive, pid }) => alive && pid)).toHaveLength(count);
    }
    expect(await refusal(["agent", "start", "--provider", "shell", "true"])).toContain(
      "limit of 128 live agents",
    );
  });

  test("a prompt, a text and a request of 500 KB and 1 MB arrive whole", async ({ muster }) => {
    const { api, refusal } = await capped(muster);
    await muster.addScripted();
    const file = join(muster.root, "prompt");
    const start = ["agent", "start", "--provider", "plain", "--headless", "-"];
    const textOf = (bytes) => `[[save ${file}]] `.padEnd(bytes, "word ").slice(0, -1).concat(".");
    for (const text of [500 * KB, MB].map(textOf)) {
      const agent = JSON.parse((await muster.run(["--json", ...start], { input: text })).stdout);
      await muster.json("agent", "wait", agent.id);
      expect(readFileSync(file, "utf8") === text).toBe(true);
      const { id } = await api("POST", "/tickets", { title: "Long", description: text });
      expect((await api("GET", `/tickets/${id}`)).description === text).toBe(true);
      const request = await muster.run(["--json", "intake", "add", "-"], { input: text });
      expect(request.stdout.includes(text)).toBe(true);
    }
    const over = textOf(MB + 1);
    expect(await refusal(start, over)).toContain("limit of 1 MB");
    expect(await refusal(["intake", "add", "-"], over)).toContain("limit of 1 MB");
    expect((await api("POST", "/agents", { provider: "plain", prompt: over })).error).toContain(
      "limit of 1 MB",
    );
    expect((await api("POST", "/tickets", { title: "Long", description: over })).error).toContain(
      "limit of 1 MB",
    );
  });

  test("files of 50 MB and 100 MB are imported, the first as 100,000 tickets", async ({ muster }) => {
    const { api, refusal } = await capped(muster, 120);
    const file = join(muster.root, "tickets.csv");
    async function importOf(bytes, rows) {
      const [head, descriptor] = ["title,description\n", openSync(file, "w")];
      const each = Math.floor((bytes - head.length) / rows);
      const line = (at, length) => `${`Ticket ${rows} ${at},`.padEnd(length - 1, "word ")}\n`;
      writeSync(descriptor, head + line(0, bytes - head.length - each * (rows - 1)));
      for (let at = 1; at < rows; at++) writeSync(descriptor, line(at, each));
      closeSync(descriptor);
      expect(await muster.run(["import", file])).toMatchObject({ exitCode: 0, stderr: "" });
      expect(await api("GET", `/tickets/search?q=ticket+${rows}+${rows - 1}`)).toHaveLength(1);
    }
    await importOf(100 * MB, 400);
    truncateSync(file, 100 * MB + 1);
    expect(await refusal(["import", file])).toContain("limit of 100 MB");
    await importOf(50 * MB, 100_000);
    expect(await api("POST", "/tickets", { title: "One more" })).toMatchObject({ title: "One more" });
  });

  test("a combo runs 50 and 200 steps, and a wave takes as many rows", async ({ muster }) => {
    const { api, refusal } = await capped(muster, 120);
    await muster.addScripted();
    const marks = join(muster.root, "marks");
    const stepsOf = (count) =>
      times(count, (at) => ({ kind: "agent", name: `s${at}`, ...shell(`echo ${at} >> ${marks}`) }));
    const planOf = (count) => ({
      name: `Wave of ${count}`,
      provider: "plain",
      concurrency: 1,
      rows: times(count, (at) => row(`R${count}-${at}`, { script: "sleep 600" })),
    });
    for (const count of [50, 200]) {
      writeFiles(muster.root, { marks: "" });
      expect((await muster.runCombo(stepsOf(count), "--wait")).exitCode).toBe(0);
      expect(readFileSync(marks, "utf8")).toBe(times(count, (at) => `${at}\n`).join(""));
      const { id } = await api("POST", "/waves", planOf(count));
      await api("POST", `/waves/${id}/start`, {});
      await expect
        .poll(async () => (await api("GET", `/waves/${id}`)).rows.map(({ state }) => state).sort())
        .toEqual([...times(count - 1, () => "pending"), "working"]);
    }
    writeFiles(muster.root, {
      "combo.json": { name: "long", steps: stepsOf(201) },
      "wave.json": planOf(201),
    });
    expect(await refusal(["combo", "run", join(muster.root, "combo.json")])).toContain("limit of 200 steps");
    expect(await refusal(["wave", "add", join(muster.root, "wave.json")])).toContain("limit of 200 rows");
  });
});
