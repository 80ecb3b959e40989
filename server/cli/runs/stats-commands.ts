import type { Command } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import {
  type ComboStats,
  describeDuration,
  describeFailures,
  describeLoss,
  describeOutcomes,
  describePerSuccess,
  describeShare,
  type Failures,
  TIME_PARTS,
  type TimePart,
} from "../../../shared/run-stats.ts";
import { entryNamed } from "../../../shared/saved-name.ts";
import { describeUsage } from "../../../shared/usage.ts";
import { callOf } from "../call.ts";
import { fields, table } from "../format.ts";
import { savedCombos } from "./combo-commands.ts";

const failureTable = (head: string, rows: Failures[]) =>
  table(
    [head, "FAILURES", "SHARE"],
    rows.map((row) => [row.name, describeFailures(row), describeShare(row.failed, row.attempts)]),
    "",
  );

function statsTables(stats: ComboStats) {
  if (stats.ended === 0) return `No run of "${stats.name}" has ended. "muster run list" shows the runs.`;
  const whole = Object.values(stats.time).reduce((sum, ms) => sum + ms);
  const parts = [
    fields({
      runs: describeOutcomes(stats),
      "median success": stats.medianMs === null ? undefined : describeDuration(stats.medianMs),
      "per success": describePerSuccess(stats),
      "in all": describeUsage(stats.usage),
    }),
    failureTable("STEP", stats.steps),
    failureTable("SKILL", stats.skills),
    table(
      ["HANDOFF OF", "TAILS", "LOST"],
      stats.handoffs.map((row) => [row.name, describeLoss(row), describeShare(row.lostChars, row.chars)]),
      "",
    ),
    table(
      ["TIME", "PER RUN", "SHARE"],
      Object.entries(stats.time).map(([part, ms]) => [
        TIME_PARTS[part as TimePart],
        describeDuration(ms / stats.ended),
        describeShare(ms, whole),
      ]),
      "",
    ),
  ];
  return parts.filter(Boolean).join("\n\n");
}

export function addStatsCommands(group: Command) {
  group
    .command("stats <name>")
    .description("show a combo's failures, handoff loss, time and cost, over its runs that have ended")
    .action(async (name: string, _options, command: Command) => {
      const call = callOf(command);
      // The runs of a combo that has been deleted still count.
      const combo = entryNamed(await savedCombos(call), name)?.name ?? name;
      const { routes, param } = await call.project();
      call.print(await answerOf(routes.stats.$get({ param, query: { combo } })), statsTables);
    });
}
