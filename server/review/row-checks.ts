import { and, eq, gt, ne, sql } from "drizzle-orm";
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

const ROW = { key: waveRows.key, verify: waveRows.verify };

const rowsOnBranch = prepared((db) =>
  db
    .select({ ...ROW, startedAt: waveRows.startedAt, base: waves.base })
    .from(waveRows)
    .innerJoin(waves, eq(waves.id, waveRows.wave))
    .where(and(eq(waveRows.branch, sql.placeholder("branch")), eq(waves.driver, sql.placeholder("driver"))))
    .orderBy(waveRows.startedAt),
);

const landedSince = prepared((db) =>
  db
    .select({ ...ROW, branch: waveRows.branch })
    .from(landings)
    .innerJoin(waveRows, eq(waveRows.branch, sql`substr(${landings.work}, ${HEADS.length + 1})`))
    .where(
      and(
        eq(landings.driver, sql.placeholder("driver")),
        eq(landings.baseBranch, sql.placeholder("base")),
        ne(landings.state, "abandoned"),
        gt(landings.at, sql.placeholder("startedAt")),
      ),
    )
    .orderBy(landings.at, waveRows.startedAt),
);

/**
 * The latest row on a branch, which may have been carried from wave to wave, and the rows of any wave that landed after
 * its work began and before it landed. Their verify commands have never met its code.
 */
function rowAndOthers(db: Db, where: { branch: string; driver: string }) {
  const rows = rowsOnBranch(db).all(where);
  const [first, row] = [rows[0], rows.at(-1)];
  if (!first || !row) return undefined;
  const since = landedSince(db).all({ ...where, base: row.base, startedAt: first.startedAt });
  const own = since.findIndex((other) => other.branch === where.branch);
  const latest = new Map((own < 0 ? since : since.slice(0, own)).map((other) => [other.branch, other]));
  return { row, others: [...latest.values()] };
}

const orNamed = (key: string, command: string) =>
  `"$SHELL" -c ${quote([command])} || ! ${quote(["echo", `This fails for row ${key}: ${headline(command)}`])} || exit 1`;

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
    verify.filter(isNew).map((command) => orNamed(key, command)),
  );
  return [...checks, ...own, ...(script.length > 0 ? [{ name: OF_OTHERS, command: script.join("\n") }] : [])];
}

/** The project's trusted checks and, for the work of a wave's row, what that adds. */
export function checksOf(project: Project, { branch }: Pick<Work, "branch">) {
  const { checks } = projectConfig(project);
  const found = branch && project.store.read((db) => rowAndOthers(db, { branch, driver: project.id }));
  return found ? withVerify(checks, found.row, found.others) : checks;
}
