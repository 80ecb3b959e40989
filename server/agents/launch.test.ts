import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../../e2e/fixtures/files.ts";
import { expect, test } from "../../e2e/fixtures/vitest.ts";
import { PERSON } from "../../shared/history.ts";
import { scratchPlace } from "../store/test-store.ts";
import { acceptAgent } from "./accept.ts";

const AWKWARD = `--flag "a" 'b' $(touch injected) \`touch injected\` $HOME a != b \\n {{model}}\n\n\t🚀 日本語 [[save saved]] `;

const inProject = (muster, name) => readFileSync(join(muster.project, name), "utf8");

async function finish(muster, args, input) {
  const { stdout, stderr } = await muster.run(["--json", "agent", "start", ...args], { input });
  expect(stderr).toBe("");
  return muster.json("agent", "wait", JSON.parse(stdout).id);
}

test("a prompt arrives unchanged, as an argument and on standard input", async ({ muster }) => {
  await muster.addScripted();
  await finish(muster, ["--provider", "plain", "--", AWKWARD]);
  expect(inProject(muster, "saved")).toBe(AWKWARD);

  const long = AWKWARD + "é".repeat(500_000);
  await finish(muster, ["--provider", "plain", "--headless", "-"], long);
  expect(inProject(muster, "saved") === long).toBe(true);
  expect(existsSync(join(muster.project, "injected"))).toBe(false);
});

test("a prompt too long for an argument goes through a file, which ends with the agent", async ({
  muster,
}) => {
  const script = 'cp "$(echo "$0" | grep -o "/[^ ]*\\.md")" saved';
  writeFiles(muster.home, {
    "providers/reader.json": {
      id: "reader",
      name: "Reader",
      command: ["sh", "-c", script],
      interactive: { args: ["{{prompt}}"] },
    },
  });
  const long = AWKWARD + "x".repeat(500_000);
  await finish(muster, ["--provider", "reader", "-"], long);
  expect(inProject(muster, "saved") === long).toBe(true);
  await expect.poll(() => readdirSync(join(muster.project, ".muster/prompts"))).toEqual([]);
});

test("what cannot start is refused before anything is recorded", async ({ muster }) => {
  await muster.addScripted();
  const { id } = await muster.json("ticket", "add", "Closed", "--status", "done");
  for (const [args, input, cause] of [
    ["--provider plain -", "x".repeat(2 ** 20 + 1), "limit of 1 MB"],
    ["--provider shell -", "x".repeat(100_001), "limited to 100 KB"],
    ["--provider plain -", "a\0b", "NUL"],
    ["--provider plain --headless", "", "needs a prompt or a ticket"],
    ["--provider shell {{ticket}}", "", "would run the ticket's text"],
    [`--provider plain --ticket ${id}`, "", "is Done"],
  ]) {
    expect(await muster.run(["agent", "start", ...args.split(" ")], { input })).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(cause),
    });
  }
  expect(await muster.json("agent", "list")).toEqual([]);
});

test("a project takes 128 live agents and no more", async () => {
  const place = await scratchPlace();
  const plan = { provider: { id: "shell", shell: true }, prompt: "", headless: true, hasMcp: false };
  const accept = () =>
    place.store.write(PERSON, (writer) =>
      acceptAgent(writer, { ...place, id: "project" }, plan, { name: "a" }),
    );
  for (let n = 0; n < 128; n++) await accept();
  await expect(accept()).rejects.toThrow("limit of 128 live agents");
});

test("a ticket's text follows fixed words, holds no controls, and never reaches a shell", async ({
  muster,
}) => {
  await muster.addScripted();
  const { id } = await muster.json(
    "ticket",
    "add",
    "!touch injected",
    "--description",
    "\x1b[201~\x03\x9b/quit\r$(touch injected)",
  );
  await finish(muster, ["--provider", "plain", "--ticket", id, "[[save saved]]"]);
  expect(inProject(muster, "saved")).toMatch(
    /^Work on this ticket.*\n\n<(ticket-\w{8}) id=.*>\n!touch injected\n\n\[201~\/quit\n\$\(touch injected\)\n<\/\1>/,
  );

  await finish(muster, ["--provider", "shell", "--ticket", id, 'echo "$BASH_EXECUTION_STRING" > saved']);
  expect(inProject(muster, "saved")).toBe('echo "$BASH_EXECUTION_STRING" > saved\n');
});

test("an agent gets the login shell's PATH, and no forge token or variable of a parent agent", async ({
  muster,
}) => {
  const rcOnly = join(muster.root, "rc-only");
  writeFiles(rcOnly, { "print-env": "#!/bin/sh\nenv > saved\n" }, 0o755);
  writeFiles(muster.home, {
    "providers/env.json": {
      id: "env",
      name: "Env",
      command: ["print-env"],
      env: { COPY: "{{env.GH_TOKEN}}" },
      interactive: { args: [] },
    },
  });
  appendFileSync(
    join(muster.userHome, ".profile"),
    `export PATH="$PATH:${rcOnly}" FROM_PROFILE=1 GITLAB_TOKEN=forge-secret\n`,
  );
  const tokens = ["GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITLAB_ACCESS_TOKEN", "CI_JOB_TOKEN"];
  const env = {
    ...Object.fromEntries(tokens.map((name) => [name, "forge-secret"])),
    CLAUDECODE: "1",
    OWN_KEY: "kept",
  };
  await muster.run(["--no-open"], { env });

  const { id } = await finish(muster, ["--provider", "env"]);
  const given = inProject(muster, "saved");
  expect(given.split("\n")).toEqual(
    expect.arrayContaining([
      "FROM_PROFILE=1",
      "OWN_KEY=kept",
      `MUSTER_AGENT=${id}`,
      `MUSTER_PROJECT=${muster.project}`,
    ]),
  );
  expect(given).not.toMatch(/forge-secret|CLAUDECODE/);
});

test.for([
  ["its profile reads it", ". ~/.bashrc\n"],
  ["its profile does not", ""],
])(
  "a CLI that only .bashrc adds to PATH is found and starts, when %s",
  { tags: ["full"] },
  async ([, profile], { muster }) => {
    const rcOnly = join(muster.root, "rc-only");
    writeFiles(rcOnly, { "rc-cli": "#!/bin/sh\necho started > saved\n" }, 0o755);
    writeFiles(muster.userHome, {
      ".bashrc": `[[ $- == *i* ]] || return\necho Welcome\nexport PATH="${rcOnly}:$PATH"\n`,
    });
    appendFileSync(join(muster.userHome, ".profile"), profile);
    writeFiles(muster.home, {
      "providers/rc.json": { id: "rc", name: "Rc", command: ["rc-cli"], interactive: { args: [] } },
    });

    expect(await muster.json("provider", "list")).toContainEqual(
      expect.objectContaining({ id: "rc", available: true }),
    );
    await finish(muster, ["--provider", "rc"]);
    expect(inProject(muster, "saved")).toBe("started\n");
  },
);
