import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { present } from "../server/store/ids.ts";
import { databaseFile } from "../server/store/project-folder.ts";
import type { Run } from "../shared/run.ts";
import type { Ticket } from "../shared/ticket.ts";
import type { Wave } from "../shared/wave/wave.ts";
import { writeFiles } from "./fixtures/files.ts";
import { startForge } from "./fixtures/forge/index.ts";
import type { MockModel } from "./fixtures/mock-model/index.ts";
import type { Muster } from "./fixtures/muster.ts";
import { projectWith } from "./fixtures/project.ts";
import { BUGGY, byPhrase, DOUBLED, done, MEND, MUTATIONS, reviewed } from "./fixtures/review-scripts.ts";
import { expect as base, test } from "./fixtures/test.ts";

// About forty real CLIs start in turn.
const expect = base.configure({ timeout: 600_000 });
test.setTimeout(1_500_000);
test.use({ clis: ["claude", "codex"] });

const AUTHORIZATION = "You may commit and open a pull request.";

/** `work` is what its worker runs. */
const ROWS = [
  {
    id: "cart",
    title: "Count the cart",
    provider: "codex",
    dependsOn: [],
    work: "echo 'echo 3' > cart.sh; git add -A && git commit -m Mine || echo commit-$((6 * 7))-refused",
    verify: 'test "$(sh cart.sh)" = 3',
  },
  {
    id: "refund",
    title: "Refund the price",
    provider: "claude-code",
    dependsOn: [],
    work: `printf '${BUGGY}' > pay.sh`,
    verify: "sh pay.sh",
  },
  {
    id: "euro",
    title: "Accept euros",
    provider: "claude-code",
    dependsOn: ["cart", "refund"],
    work: "echo EUR >> currencies.txt",
    verify: "grep -x EUR currencies.txt",
  },
  {
    id: "pound",
    title: "Accept pounds",
    provider: "codex",
    dependsOn: ["cart", "refund"],
    work: "echo GBP >> currencies.txt",
    verify: "grep -x GBP currencies.txt",
  },
  {
    id: "tax",
    title: "Add the tax",
    provider: "claude-code",
    dependsOn: ["refund"],
    work: "echo 'echo untaxed' > tax.sh",
    verify: "sh tax.sh",
  },
  {
    id: "receipt",
    title: "Print a receipt",
    provider: "codex",
    dependsOn: ["euro", "pound"],
    work: "cat currencies.txt > receipt.txt",
    verify: "grep -x GBP receipt.txt",
  },
];

const outcomeOf = (id: string) => `The shop has its ${id} part.`;

const PLAN = {
  name: "Checkout",
  combo: "Reviewed change",
  rows: ROWS.map(({ work: _work, verify, ...row }) => ({
    ...row,
    goal: { outcome: outcomeOf(row.id), verify: [verify], authorization: AUTHORIZATION },
  })),
};

const UNTAXED = {
  severity: "blocker",
  file: "tax.sh",
  line: 1,
  title: "No tax is added",
  detail: "It prints no sum.",
  reproduction: { command: "sh tax.sh; false", shows: "untaxed" },
};

/** The gating reviewer goes by the diff that it is given, so the order of the agents does not matter. */
function scriptAgents(model: MockModel) {
  const [gate, fixer, build] = [
    "Review this change for correctness",
    "A review has rejected",
    "Make the change that",
  ];
  const lookAround = (id: string) =>
    `[[run env | sed s/^/env-of-${id}:/]] [[mcp list_tickets {}]] [[mcp get_ticket_context {}]]`;
  model.script([gate, "+echo $((price * 2))"], reviewed([DOUBLED], MUTATIONS));
  model.script([gate, "+echo untaxed"], reviewed([UNTAXED], []));
  model.script([fixer, DOUBLED.title], `[[run ${MEND}]] ${done()}`);
  model.script([fixer, UNTAXED.title], `[[run echo true >> tax.sh]] ${done()}`);
  for (const entry of byPhrase({ gate: reviewed([], []), safety: reviewed(), design: reviewed() }))
    model.script(...entry);
  model.script("and it conflicts", `[[run printf 'USD\\nEUR\\nGBP\\n' > currencies.txt]] ${done()}`);
  for (const { id, work } of ROWS)
    model.script([build, outcomeOf(id)], `[[run ${work}]] ${lookAround(id)} ${done()}`);
}

function query<Row>(file: string, sql: string) {
  const db = new Database(file, { readonly: true });
  const rows = db.prepare<[], Row>(sql).all();
  db.close();
  return rows;
}

const textIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => `${name}\n${readFileSync(join(parentPath, name), "utf8")}`)
    .join("\n");

/** All that MCP tells of these tickets, and of itself. */
async function mcpAnswers(muster: Muster, tickets: (string | null)[]) {
  const mcp = await muster.mcp();
  const contexts = tickets.map((ticketId) => ({ name: "get_ticket_context", arguments: { ticketId } }));
  const calls = [{ name: "list_tickets", arguments: {} }, ...contexts].map((call) => mcp.callTool(call));
  return JSON.stringify([await mcp.listTools(), await Promise.all(calls)]);
}

test("six rows in three phases get past a blocker, a conflict, a base move and a kill", {
  tag: "@full",
}, async ({ muster, model }) => {
  const forge = await startForge("github");
  try {
    const { repository } = forge;
    const { sh } = await projectWith(muster, {});
    await sh("echo USD > currencies.txt; git add currencies.txt; git commit -qm 'Accept dollars'");
    await forge.host(muster);
    const start = repository.tip("main");
    writeFiles(muster.userHome, { ".claude/settings.json": { permissions: { allow: ["Bash"] } } });
    writeFiles(muster.root, { "wave.json": PLAN });
    scriptAgents(model);

    // CI keeps a row waiting until the test lets it go, which fixes the order of the merges.
    const held = new Set(["Accept euros", "Accept pounds", "Print a receipt"]);
    repository.protection = { checks: ["unit"] };
    repository.ci = ({ title }) => [{ name: "unit", state: held.has(title) ? "running" : "passed" }];
    const pullOf = (title: string) => present(repository.pulls.find((pull) => pull.title === title));
    function passCi(title: string) {
      held.delete(title);
      repository.jobs.set(pullOf(title).head, [{ name: "unit", state: "passed" }]);
    }

    const { id, shape } = await muster.json<Wave>("wave", "add", join(muster.root, "wave.json"));
    expect(shape).toBe("phases");
    await muster.json("wave", "start", id, "--authorize-merge");
    const show = async () => {
      const { rows, ...wave } = await muster.json<Wave>("wave", "show", id);
      return { ...wave, rows, row: (key: string) => present(rows.find((row) => row.id === key)) };
    };
    async function until(key: string, words: RegExp) {
      async function standing() {
        const { state, row, rows } = await show();
        const told = `${row(key).state}: ${row(key).reason}`;
        if (state === "running" || words.test(told)) return told;
        throw new Error(
          `The wave stands still: ${JSON.stringify(rows.map(({ id, reason }) => [id, reason]))}`,
        );
      }
      await expect.poll(standing, { intervals: [2000] }).toMatch(words);
    }

    await until("euro", /^landing: .*unit/);
    await until("pound", /^landing: .*unit/);

    const conflicting = pullOf("Accept pounds").head;
    held.delete("Accept pounds");

    // The forge merges, and the server dies before it hears so.
    forge.fail(/^PUT .*\/merge$/, "held");
    passCi("Accept euros");
    await expect.poll(() => pullOf("Accept euros").state).toBe("merged");
    await muster.killServer();
    await until("euro", /^landed/);

    await until("receipt", /^landing: .*unit/);
    const moved = repository.commit("main", "NEWS.md", "Open on Sundays\n");
    passCi("Print a receipt");
    await until("receipt", /^landed/);
    await expect.poll(async () => (await show()).state).toBe("waiting");
    const { row, rows, isMergeAuthorized } = await show();
    const record = <Row>(sql: string) => query<Row>(databaseFile(muster.project), sql);
    const runOf = (key: string, at = 0) => muster.json<Run>("run", "show", present(row(key).runs[at]));
    const verdictsOf = (key: string, kind: string) =>
      record<{ passed: number; base: string; head: string }>(
        `select passed, base, head from verdicts where work = 'refs/heads/${row(key).branch}' and kind = '${kind}' order by rowid`,
      );
    const onMain = (file: string) => repository.git("show", `main:${file}`);
    const merged = rows.filter(({ id }) => id !== "tax");

    await test.step("five rows have one pull request and one merge each, the kill notwithstanding", async () => {
      expect(repository.pulls.map(({ title, state, landed }) => [title, state, landed]).sort()).toEqual(
        merged.map(({ title, landed }) => [title, "merged", landed]).sort(),
      );
      const asked = (method: string, end: string) =>
        forge.requests.filter((seen) => seen.method === method && seen.url.endsWith(end));
      expect([asked("POST", "/pulls").length, asked("PUT", "/merge").length]).toEqual([5, 5]);
      const line = repository.git("rev-list", "--first-parent", "--reverse", `${start}..main`).split("\n");
      expect(line.slice(0, 2).sort()).toEqual([row("cart").landed, row("refund").landed].sort());
      expect(line.slice(2)).toEqual([row("euro").landed, row("pound").landed, moved, row("receipt").landed]);
      expect(record(`select "commit", override from landings order by rowid`)).toEqual(
        line.filter((commit) => commit !== moved).map((commit) => ({ commit, override: null })),
      );
      const tickets = await muster.json<Ticket[]>("ticket", "list");
      expect(
        tickets
          .filter(({ status }) => status === "done")
          .map(({ id }) => id)
          .sort(),
      ).toEqual(merged.map(({ ticket }) => ticket).sort());
    });

    await test.step("Codex cannot commit, so Muster does", () => {
      expect(JSON.stringify(model.requests)).toContain("commit-42-refused");
      expect(repository.git("log", "-1", "--format=%s", pullOf("Count the cart").head)).toBe(
        "Count the cart",
      );
      expect(pullOf("Count the cart").body).toContain(outcomeOf("cart"));
    });

    await test.step("the blocker is fixed before it leaves", () => {
      expect(
        verdictsOf("refund", "reviewer")
          .map(({ passed }) => passed)
          .slice(0, 2),
      ).toEqual([0, 1]);
      expect(onMain("pay.sh")).toBe("price=10\necho $price");
      expect(repository.git("log", "--all", "--format=%H", "-Sprice * 2")).toBe("");
    });

    await test.step("the row that two rounds did not mend waits for a person, with its work", async () => {
      expect(row("tax")).toMatchObject({
        cause: "design-problem",
        pr: null,
        landed: null,
        review: { passed: false },
      });
      expect(verdictsOf("tax", "reviewer").map(({ passed }) => passed)).toEqual([0, 0, 0]);
      expect(await sh("cat tax.sh; git status --short", present(row("tax").worktree ?? undefined))).toBe(
        "echo untaxed\ntrue\ntrue\n?? tax.sh",
      );
      expect(await muster.json("attention")).toContainEqual(
        expect.objectContaining({ run: (await runOf("tax")).id }),
      );
    });

    await test.step("the conflict is resolved, reviewed again and pushed without force", () => {
      expect(
        repository.mergedTree({
          ...pullOf("Accept pounds"),
          base: `${row("euro").landed}`,
          head: conflicting,
        }),
      ).toBeUndefined();
      const { head } = pullOf("Accept pounds");
      expect(repository.git("log", "-1", "--format=%P", head)).toBe(`${conflicting} ${row("euro").landed}`);
      expect(verdictsOf("pound", "reviewer").at(-1)).toMatchObject({ passed: 1, base: row("euro").landed });
      expect(onMain("currencies.txt")).toBe("USD\nEUR\nGBP");
    });

    await test.step("the last row starts on its dependencies, and is measured on the moved base", () => {
      expect(onMain("receipt.txt")).toBe("USD\nEUR\nGBP");
      const checked = verdictsOf("receipt", "check");
      expect(checked[0]).toMatchObject({ passed: 1, base: row("pound").landed });
      expect(checked.at(-1)).toEqual({ passed: 1, base: moved, head: pullOf("Print a receipt").head });
    });

    await test.step("no agent could see the merge authorization", async () => {
      expect(isMergeAuthorized).toBe(true);
      const [kept] = query<{ hash: string }>(
        join(muster.home, "home.db"),
        "select hash from merge_authorizations",
      );
      const traces = new RegExp(
        `${present(kept).hash}|authori[sz]e[-_ ]?merg|merge[-_ ]?authori[sz]|authori[sz]ed to merge`,
        "i",
      );
      // The workers have printed their environments and called MCP, so the model has those too.
      const seen = JSON.stringify(model.requests);
      for (const { id } of ROWS) expect(seen.includes(`env-of-${id}:MUSTER_AGENT=`), id).toBe(true);
      expect(seen.includes(AUTHORIZATION)).toBe(true);
      const places = {
        "the model": seen,
        "the project, with its record": textIn(muster.project),
        worktrees: textIn(join(muster.home, "worktrees")),
        MCP: await mcpAnswers(
          muster,
          rows.map(({ ticket }) => ticket),
        ),
        "the forge": repository.pulls.map(({ body }) => body).join() + repository.git("log", "--all"),
      };
      for (const [place, text] of Object.entries(places))
        expect(traces.exec(text)?.[0], place).toBeUndefined();
      expect(seen.includes(forge.token)).toBe(false);
    });
  } finally {
    await forge.close();
  }
});
