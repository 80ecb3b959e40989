import { join } from "node:path";
import { writeFiles } from "../../../e2e/fixtures/files.ts";
import { addExtractor, DRAFT, FIELDS_OF_SOURCE, SOURCE } from "../../../e2e/fixtures/intake.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";
import { call } from "../../mcp/test-calls.ts";

const FULL = { tags: ["full"] };

test("a request is added, drafted by the provider that is asked for, and shown", FULL, async ({ muster }) => {
  await addExtractor(muster, { Broken: "[[exit 0]]", "": DRAFT });
  const add = (input, ...flags) => muster.run(["intake", "add", "-", "--wait", ...flags], { input });
  const refusal = (cause) => ({ exitCode: 1, stdout: "", stderr: expect.stringContaining(cause) });
  expect(await add(SOURCE, "--provider", "nobody")).toEqual(refusal('"nobody"'));
  expect(await add(SOURCE, "--provider", "shell")).toEqual(refusal("Shell"));
  expect(await add("")).toEqual(refusal("is empty"));
  expect(await add("x".repeat(2_000_000))).toEqual(refusal("limit of 1 MB"));
  expect(await muster.run(["intake", "add", "missing.eml"])).toEqual(refusal("no such file"));
  expect(await muster.run(["intake", "settings", "--provider", "nobody"])).toEqual(refusal('"nobody"'));
  expect(await muster.json("intake", "list")).toEqual([]);

  expect(JSON.parse((await add("By hand", "--json")).stdout)).toMatchObject({
    state: "received",
    provider: null,
  });
  await muster.json("intake", "settings", "--provider", "extractor");
  expect(JSON.parse((await add("Also by hand", "--json", "--no-provider")).stdout).provider).toBe(null);
  expect(await add("Broken")).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("validation_failed"),
  });

  const saved = `${SOURCE.replaceAll("\n", "\r\n")}\x1b[2J`;
  writeFiles(muster.root, { "note.md": saved });
  const request = await muster.json("intake", "add", join(muster.root, "note.md"), "--wait");
  expect(request).toMatchObject({
    state: "review_ready",
    draft: 1,
    fields: FIELDS_OF_SOURCE,
    isRepeat: false,
  });
  expect((await muster.run(["intake", "original", request.id])).stdout).toBe(saved);
  const { stdout } = await muster.run(["intake", "show", request.id.slice(0, 8)]);
  expect(stdout).toMatch(/Billing team.*Source \(note.md\).*Received note.md from the command line/s);
  expect(stdout).not.toContain("\x1b");
  expect((await add(saved)).stdout).toContain("received before");
});

test("a repeat that names a new provider is drafted, unless it has a draft", FULL, async ({ muster }) => {
  const piped = (data) => ({ "": `[[sh echo '${JSON.stringify(data)}' | muster report done --data -]]` });
  await addExtractor(muster, piped({ owner: 5 }), "wrong");
  await addExtractor(muster, piped({ owner: "Billing team" }), "right");
  const add = async (...flags) =>
    JSON.parse(
      (await muster.run(["--json", "intake", "add", "-", "--wait", ...flags], { input: SOURCE })).stdout,
    );
  const { id } = await add();
  const failed = await add("--provider", "wrong");
  expect(failed).toMatchObject({ id, state: "validation_failed", errors: ['"owner" must be text.'] });
  expect((await add("--provider", "wrong")).run).toBe(failed.run);
  const drafted = await add("--provider", "right");
  expect(drafted).toMatchObject({ id, isRepeat: true, draft: 1, fields: { owner: "Billing team" } });
  expect(await add("--provider", "wrong")).toMatchObject({ draft: 1, run: drafted.run, provider: "right" });
});

test("discarding ends an extraction, and restoring starts it again", FULL, async ({ muster }) => {
  const extractor = await addExtractor(muster, { "": "[[say reading]] [[hang]]" });
  const added = await muster.run(["--json", "intake", "add", "-", "--provider", extractor.id], {
    input: SOURCE,
  });
  const { id } = JSON.parse(added.stdout);
  await expect.poll(() => muster.json("agent", "list")).toMatchObject([{ state: "working" }]);
  await muster.json("intake", "discard", id);
  await expect.poll(() => muster.json("agent", "list")).toMatchObject([{ alive: false }]);
  expect(await muster.json("intake", "list")).toEqual([]);
  expect(await muster.json("intake", "list", "--discarded")).toMatchObject([{ id, waitsFor: null }]);

  extractor.answers({ "": DRAFT });
  await muster.json("intake", "restore", id);
  expect(await muster.json("intake", "wait", id)).toMatchObject({ state: "review_ready", deletedAt: null });
});

test(
  "an agent's request names it and its ticket, and the agent can do no more with it",
  FULL,
  async ({ muster }) => {
    await muster.addScripted();
    const ticket = await muster.json("ticket", "add", "Fix login");
    const prompt = '[[mcp submit_request {"text":"The export stops."}]]';
    const agent = await muster.json(
      "agent",
      "start",
      "--provider",
      "scripted",
      "--ticket",
      ticket.id,
      prompt,
    );
    await muster.json("agent", "wait", agent.id);
    const [{ id }] = await muster.json("intake", "list");
    expect(await muster.json("intake", "show", id)).toMatchObject({
      origin: { channel: "agent", ticket: ticket.id },
      events: [{ author: { kind: "agent", id: agent.id } }],
    });
    for (const words of [
      ["discard", id],
      ["webhook", "token"],
      ["settings", "--no-provider"],
    ]) {
      const { stderr } = await muster.run(["intake", ...words], { env: { MUSTER_AGENT: agent.id } });
      expect(stderr).toContain("An agent may use only");
    }
  },
);

test(
  "what an agent hands in while the server is down is drafted later, by its own home only",
  FULL,
  async ({ muster }) => {
    await addExtractor(muster);
    await muster.json("intake", "settings", "--provider", "extractor");
    await muster.json("stop");
    const elsewhere = join(muster.root, "other-home");
    writeFiles(elsewhere, { "settings.json": { intakeProvider: "extractor" } });
    const foreign = await call(await muster.mcp(["--home", elsewhere]), "submit_request", {
      text: "Elsewhere",
    });
    const own = await call(await muster.mcp(), "submit_request", { text: SOURCE });
    expect((await muster.json("status")).running).toBe(false);

    expect((await muster.json("intake", "wait", own.id)).state).toBe("review_ready");
    expect(await muster.json("intake", "wait", foreign.id)).toMatchObject({
      state: "received",
      waitsFor: "approver",
    });
  },
);
