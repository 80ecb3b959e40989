import { and, desc, eq, gt, ne, sql } from "drizzle-orm";
import { quote } from "shell-quote";
import type { Check } from "../../shared/check.ts";
import { headline } from "../../shared/text.ts";
import type { Work } from "../../shared/work.ts";
import type { Project } from "../agents/project.ts";
import { projectConfig } from "../config/settings.ts";
import type { Db } from "../store/database.ts";
import { prepared } from "../store/prepared.ts";
import { landings, waveRows, waves } from "../store/project-tables.ts";
import { HEADS } from "../worktrees/branches.ts";

const NAME_CHARS = 60;
const OF_OTHERS = "Rows that landed meanwhile";

type Row = Pick<typeof waveRows.$inferSelect, "key" | "verify">;

const rowOnBranch = prepared((db) =>
  db
    .select({
      key: waveRows.key,
      verify: waveRows.verify,
      wave: waveRows.wave,
      startedAt: waveRows.startedAt,
    })
    .from(waveRows)
    .innerJoin(waves, eq(waves.id, waveRows.wave))
    .where(and(eq(waveRows.branch, sql.placeholder("branch")), eq(waves.driver, sql.placeholder("driver"))))
    .orderBy(desc(waveRows.startedAt)),
);

const landedSince = prepared((db) =>
  db
    .select({ key: waveRows.key, verify: waveRows.verify })
    .from(waveRows)
    .innerJoin(landings, eq(landings.work, sql`${HEADS} || ${waveRows.branch}`))
    .where(
      and(
        eq(waveRows.wave, sql.placeholder("wave")),
        ne(landings.state, "abandoned"),
        gt(landings.at, sql.placeholder("startedAt")),
      ),
    )
    .orderBy(landings.at),
);

/** The rows of its wave that landed after it began and before it did. Their verify commands have never met its code. */
function landedBeside(db: Db, row: Row & { wave: string; startedAt: number | null }): Row[] {
  const since = landedSince(db).all(row);
  const own = since.findIndex(({ key }) => key === row.key);
  return own < 0 ? since : since.slice(0, own);
}

/** The project's checks, then a row's verify commands, then those of `others`, each command once. */
export function withVerify(checks: Check[], { verify }: Pick<Row, "verify">, others: Row[] = []): Check[] {
  const known = new Set(
    checks.flatMap(({ command, folder, paths }) => (folder || paths?.length ? [] : command)),
  );
  const isNew = (command: string) => known.size < known.add(command).size;
  const own = verify
    .filter(isNew)
    .map((command, at) => ({ name: `Verify ${at + 1}: ${headline(command, NAME_CHARS)}`, command }));
  // In one terminal, since a terminal for each would cost the square of the rows.
  const script = others.flatMap(({ key, verify }) =>
    verify
      .filter(isNew)
      .map(
        (command) => `${quote(["echo", `Row ${key}:`, command])}; "$SHELL" -c ${quote([command])} || exit 1`,
      ),
  );
  return [...checks, ...own, ...(script.length > 0 ? [{ name: OF_OTHERS, command: script.join("\n") }] : [])];
}

/** The project's trusted checks and, for the work of a wave's row, what that adds. */
export function checksOf(project: Project, { branch }: Pick<Work, "branch">) {
  const { checks } = projectConfig(project);
  return project.store.read((db) => {
    const row = branch && rowOnBranch(db).get({ branch, driver: project.id });
    return row ? withVerify(checks, row, landedBeside(db, row)) : checks;
  });
}
