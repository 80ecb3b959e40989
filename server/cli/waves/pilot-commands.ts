import type { Command } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import { MusterError } from "../../../shared/error.ts";
import { withoutControls } from "../../../shared/text.ts";
import type { Wave } from "../../../shared/wave/wave.ts";
import { STANDARD_AUTHORIZATIONS } from "../../../shared/wave/wave-grant.ts";
import { describeProblem } from "../../../shared/wave/wave-problem.ts";
import { type Call, callOf } from "../call.ts";
import { asSeconds } from "../input.ts";
import { despiteRestart, waitUntil } from "../wait.ts";
import { waveDetails } from "./wave-format.ts";

const WAIT = "return when every row has landed or nothing can go on without you; exit 0 only for the first";

/** What a wave stands still for may just have been done, with git or on the forge. */
const readWave = (call: Call, id: string, state?: Wave["state"]) =>
  despiteRestart(async () => {
    const { route, param } = await waveAt(call, id);
    return state === "waiting" ? answerOf(route.look.$post({ param })) : answerOf(route.$get({ param }));
  });

async function waitForWave(call: Call, wave: Wave, seconds = Number.POSITIVE_INFINITY) {
  const { storedWave } = await import("../../waves/queries.ts");
  const deadline = Date.now() + seconds * 1000;
  let seen = wave.state === "waiting" ? await readWave(call, wave.id, wave.state) : wave;
  while (seen.state === "running" && Date.now() < deadline) {
    const { state } = await waitUntil(
      call,
      (db) => storedWave(db, wave.id),
      ({ state }) => state !== "running",
      deadline - Date.now(),
    );
    seen = await readWave(call, wave.id, state);
  }
  call.print(seen, waveDetails);
  if (seen.state === "running")
    throw new MusterError("unavailable", `"${seen.name}" is still running after ${seconds} s.`);
  if (seen.state !== "succeeded") process.exitCode = 1;
}

function warnOfUngranted({ rows }: Wave) {
  const ids = rows.filter(({ grant, landed }) => grant === "none" && !landed).map(({ id }) => id);
  const message = `Merging is authorized, but committing is not, so the work will wait for "muster wave merge". To let it land, give the goal the authorization "${STANDARD_AUTHORIZATIONS.commit}"`;
  if (ids.length > 0) console.error(`muster: ${withoutControls(describeProblem({ rows: ids, message }))}`);
}

const waveAt = (call: Call, id: string) => call.item("waves", id);

type Options = { authorizeMerge?: boolean; wait?: boolean };
type Request = (target: Awaited<ReturnType<typeof waveAt>>, options: Options, row?: string) => Promise<Wave>;

export function addPilotCommands(wave: Command) {
  /** A command that sends one request about a wave, and prints the wave. */
  const add = (usage: string, description: string, request: Request) =>
    wave
      .command(usage)
      .description(description)
      .action(async function (this: Command) {
        const [id = "", row] = this.args;
        const [call, options] = [callOf(this), this.opts<Options>()];
        const changed = await request(await waveAt(call, id), options, row);
        if (options.authorizeMerge || this.name() === "authorize") warnOfUngranted(changed);
        await (options.wait ? waitForWave(call, changed) : call.print(changed, waveDetails));
      });

  add("start <id>", "confirm a wave's plan, and let it run", ({ route, param }, { authorizeMerge }) =>
    answerOf(route.start.$post({ param, json: { authorizeMerge } })),
  )
    .option("--authorize-merge", "let pilot merge each row that passes")
    .option("--wait", WAIT);

  wave
    .command("wait <id>")
    .description(WAIT)
    .option("--timeout <seconds>", "give up after this long", asSeconds)
    .action(async (id: string, { timeout }: { timeout?: number }, command: Command) => {
      const call = callOf(command);
      await waitForWave(call, await readWave(call, id), timeout);
    });

  const setting =
    (name: "authorization" | "paused", holds: boolean): Request =>
    ({ route, param }) =>
      answerOf(route[name].$put({ param, json: { holds } }));
  add("authorize <id>", "let pilot merge each row that passes", setting("authorization", true)).option(
    "--wait",
    WAIT,
  );
  add("withdraw <id>", "take the authorization to merge back", setting("authorization", false));
  add("pause <id>", "start and land no more rows; runs under way go on", setting("paused", true));
  add("resume <id>", "go on after a pause", setting("paused", false)).option("--wait", WAIT);

  add("retry <id> [row]", "try a row again, or all that are blocked", ({ route, param }, _options, row) =>
    answerOf(route.retry.$post({ param, json: { row } })),
  ).option("--wait", WAIT);
  add(
    "merge <id> <row>",
    "commit and merge one row's work as it is now",
    ({ route, param }, _options, row = "") => answerOf(route.merge.$post({ param, json: { row } })),
  ).option("--wait", WAIT);
}
