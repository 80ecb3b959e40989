import { and, eq, gt, inArray, notInArray, or, sql } from "drizzle-orm";
import { quote } from "shell-quote";
import type { Check } from "../../../shared/check.ts";
import { headline } from "../../../shared/text.ts";
import type { Verdict } from "../../../shared/verdict.ts";
import type { Work } from "../../../shared/work.ts";
import type { Project } from "../../agents/project.ts";
import { projectConfig } from "../../config/settings.ts";
import type { Db } from "../../store/database.ts";
import { prepared } from "../../store/prepared.ts";
import { landings, waveRows, waves } from "../../store/tables/project-tables.ts";
import { HEADS } from "../../worktrees/git/branches.ts";

const NAME_CHARS = 60;
const OF_OTHERS = "Rows that have landed";

type Row = Pick<typeof waveRows.$inferSelect, "key" | "verify">;

const ROW = { key: waveRows.key, verify: waveRows.verify };

const rowsOnBranch = prepared((db) =>
  db
    .select({ ...ROW, ticket: waveRows.ticket, startedAt: waveRows.startedAt, base: waves.base })
    .from(waveRows)
    .innerJoin(waves, eq(waves.id, waveRows.wave))
    .where(and(eq(waveRows.branch, sql.placeholder("branch")), eq(waves.driver, sql.placeholder("driver"))))
    .orderBy(waveRows.startedAt),
);

const ticket = sql.placeholder("ticket");
const itsWaves = sql`(select wave from wave_rows where ticket = ${ticket})`;
const builtOn = sql`(with recursive below(id) as (
  select ${ticket} union select depends_on from dependencies join below on ticket = id
) select id from below where id != ${ticket})`;

const landedBeside = prepared((db) =>
  db
    .select({ ...ROW, branch: waveRows.branch })
    .from(landings)
    .innerJoin(waveRows, eq(waveRows.branch, sql`substr(${landings.work}, ${HEADS.length + 1})`))
    .where(
      and(
        eq(landings.driver, sql.placeholder("driver")),
        eq(landings.baseBranch, sql.placeholder("base")),
        eq(landings.state, "landed"),
        or(inArray(waveRows.wave, itsWaves), gt(landings.at, sql.placeholder("startedAt"))),
        notInArray(waveRows.ticket, builtOn),
      ),
    )
    .orderBy(landings.at, waveRows.startedAt),
);

/**
 * The latest row on a branch, which may have been carried from wave to wave, and the rows that landed before it: those
 * of its waves, and any other since its work began. It may change what a row that it depends on had shown.
 */
function rowAndOthers(db: Db, where: { branch: string; driver: string }) {
  const rows = rowsOnBranch(db).all(where);
  const [first, row] = [rows[0], rows.at(-1)];
  if (!first || !row) return undefined;
  const landed = landedBeside(db).all({ ...where, ...row, startedAt: first.startedAt });
  const own = landed.findIndex((other) => other.branch === where.branch);
  const latest = new Map((own < 0 ? landed : landed.slice(0, own)).map((other) => [other.branch, other]));
  return { row, others: [...latest.values()] };
}

/** A row's check that its plan no longer has. Its verdict counts for nothing. */
export const isDropped = ({ kind, by }: Verdict, checks: Check[]) =>
  kind === "check" &&
  (by === OF_OTHERS || /^Verify \d+: /.test(by)) &&
  !checks.some(({ name }) => name === by);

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
