import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { writeFiles } from "../../e2e/fixtures/files.ts";
import { startForge } from "../../e2e/fixtures/forge/index.ts";
import { projectWith } from "../../e2e/fixtures/project.ts";
import { expect, test } from "../../e2e/fixtures/vitest.ts";
import { ForgeKind } from "../../shared/forge.ts";
import type { Ticket } from "../../shared/ticket.ts";
import { scratchRecord } from "../exchange/test-record.ts";
import { addTicket } from "../record/issue-tickets.ts";

async function started(kind: ForgeKind, prefix?: string) {
  const forge = await startForge(kind, prefix);
  onTestFinished(forge.close);
  return forge;
}

/** As the real ones do, each answers for any host with a token from its environment, and glab with its general one. */
const clis = (host: string, token: string) => ({
  gh: `#!/bin/sh\n[ -n "$GH_ENTERPRISE_TOKEN" ] && exec echo "$GH_ENTERPRISE_TOKEN"\n[ "$*" = "auth token --hostname ${host}" ] && echo ${token}\n`,
  glab: `#!/bin/sh\n[ "$1 $2 $3" = "config get token" ] && exec echo ${token}\n[ -n "$GITLAB_TOKEN" ] || [ "$*" = "auth status --hostname ${host}" ]\n`,
});

test.for(ForgeKind.options)("a login to one %s is shown to no other", async (kind, { muster }) => {
  const [own, other] = [await started(kind, ""), await started(kind, "")];
  const program = kind === "github" ? "gh" : "glab";
  writeFiles(muster.programs, { [program]: clis(new URL(own.url).host, own.token)[program] }, 0o755);
  const env = { GH_ENTERPRISE_TOKEN: "general", GITLAB_TOKEN: "general", GH_TOKEN: "general" };
  const add = (url: string) => muster.run(["ticket", "add", url], { env });

  expect((await add(own.repository.addIssue("Ours").url)).stdout).toContain("Ours");
  expect((await add(other.repository.addIssue("Theirs").url)).stderr).toContain(
    `muster forge login ${other.url}`,
  );
  expect(other.requests.map(({ token }) => token)).toEqual([undefined]);
});

test("a token comes from a variable or is saved, and is never shown", { tags: ["full"] }, async ({
  muster,
}) => {
  const forge = await started("gitlab");
  const issue = () => forge.repository.addIssue("Totals").url;
  const env = { GITLAB_HOST: forge.url, GITLAB_TOKEN: forge.token };
  expect((await muster.run(["ticket", "add", issue()], { env })).stdout).toContain("Totals");
  expect((await muster.run(["forge", "list"], { env })).stdout).toMatch(/gitlab +GitLab +GITLAB_TOKEN/);

  const logIn = (input: string, ...flags: string[]) =>
    muster.run(["forge", "login", forge.url, ...flags], { input });
  expect((await logIn(forge.token)).stderr).toContain("--kind");
  expect((await logIn("two words", "--kind", "gitlab")).stderr).toMatch(/one word of ASCII\.$/);
  expect((await logIn("mistyped", "--kind", "gitlab")).stderr).toContain("refused that token");
  expect(
    (await logIn(`\uFEFF${forge.token}\r\n`, "--kind", "gitlab", "--ssh-host", "ssh.example")).stdout,
  ).toContain("as tester");
  const elsewhere = await started("gitlab");
  expect((await logIn("", "--api", `${elsewhere.url}/api/v4`)).stderr).toContain("Give a token");
  expect(elsewhere.requests).toEqual([]);
  expect((await muster.run(["--json", "forge", "list"])).stdout).not.toContain(forge.token);

  forge.requests.length = 0;
  const ofAgent = await muster.run(["--json", "ticket", "add", issue()], {
    env: { MUSTER_AGENT: "an-agent" },
  });
  expect(forge.requests, ofAgent.stdout + ofAgent.stderr).toEqual([]);

  // An alias in the SSH config, which leads to the repository's folder here.
  const ssh = `#!/bin/sh\n[ "$1" = -G ] && exec echo "hostname ssh.example"\nfor last; do :; done\nexec \${last%% *} ${forge.repository.folder}\n`;
  const { sh, branch } = await projectWith(muster, { checks: [{ name: "test", command: "true" }] });
  await sh(`rm -f ${muster.programs}/ssh`);
  writeFiles(muster.programs, { ssh }, 0o755);
  await sh(`git remote add origin git@work:${forge.repository.path}.git; git push -q origin main`);
  await branch("cart", "echo 1 > cart.js");
  expect(await muster.json("pr", "open", "cart")).toMatchObject({
    url: `${forge.repository.url}/-/merge_requests/1`,
  });

  const file = join(muster.home, "forges.json");
  await muster.json("forge", "logout", new URL(forge.url).href.replace("http://", ""));
  expect(readFileSync(file, "utf8")).not.toContain(forge.token);
  writeFiles(muster.home, { "forges.json": `{"forges": [${forge.token}` });
  expect((await muster.run(["forge", "list"])).stderr).toBe(
    `muster: ${file} is not valid. Mend it, or delete it and log in again.`,
  );
});

test("an issue has one ticket, also after an export and an import", async () => {
  const forge = await started("github");
  forge.repository.isPrivate = false;
  const { url } = forge.repository.addIssue("Totals");
  const add = ({ home, store }: typeof first, title: string): Promise<Ticket> =>
    addTicket({ home, environment: async () => ({ PATH: home }) }, store, { title });
  const first = await scratchRecord();
  const [ticket, again] = await Promise.all([
    add(first, url),
    add(first, `${url.replace("acme", "Acme")}/?x=1`),
  ]);
  expect(again.id).toBe(ticket.id);
  expect(await first.exported("markdown")).toContain("issues/1");
  for (const format of ["json", "csv"] as const) {
    const second = await scratchRecord();
    await second.importText(await first.exported(format));
    expect(await add(second, url)).toMatchObject({ id: ticket.id, issue: ticket.issue });
  }
});
