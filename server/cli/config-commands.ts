import type { Command } from "commander";
import { answerOf } from "../../shared/answer.ts";
import type { RunnableFile } from "../../shared/config.ts";
import { MusterError } from "../../shared/error.ts";
import { counted, withoutControls } from "../../shared/text.ts";
import { callOf } from "./call.ts";
import { confirm } from "./confirm.ts";
import { providerList } from "./format.ts";
import { withPlace } from "./place.ts";

const showFiles = (files: RunnableFile[]) =>
  files.map(({ path, content }) => `── ${path}\n${content.trimEnd()}\n`).join("\n");

function confirmTrust(files: RunnableFile[]) {
  console.log(withoutControls(showFiles(files)));
  return confirm("These can run programs as you. Trust them?");
}

export function addConfigCommands(program: Command) {
  const provider = program.command("provider").description("the CLIs that Muster can start");

  provider
    .command("add <file>")
    .description("add a provider file, in Muster's format or AuricIDE's")
    .action(async (source: string, _options, command: Command) => {
      const call = callOf(command);
      const { readText } = await import("../config/json-file.ts");
      const json = { source, text: readText(source) };
      const { api } = await call.control();
      call.print([await answerOf(api.providers.$post({ json }))], providerList);
    });

  provider
    .command("list")
    .description("list the providers, and what is wrong with any")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      const project = call.rootIfAny() === undefined ? undefined : await call.project();
      const request = project
        ? project.routes.catalog.$get({ param: project.param })
        : (await call.control()).api.catalog.$get();
      call.print((await answerOf(request)).providers, providerList);
    });

  provider
    .command("login <id>")
    .description("run the CLI's own login, for the account that this provider uses")
    .action(async (id: string, _options, command: Command) => {
      const [{ findProvider }, { logIn }] = await Promise.all([
        import("../providers/registry.ts"),
        import("../providers/login.ts"),
      ]);
      await withPlace(callOf(command), (place, env) => logIn(findProvider(place, id), env, process.cwd()));
    });

  program
    .command("trust")
    .description("show the repository's providers, presets and combos, and let them run")
    .option("--yes", "trust them without asking")
    .action(async ({ yes }: { yes?: boolean }, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      const files = await answerOf(routes.trust.$get({ param }));
      const waiting = files.filter(({ trusted }) => !trusted);
      if (waiting.length === 0)
        return call.print(files, () => "Nothing in this repository waits to be trusted.");

      const asks = !yes && !call.json && process.stdin.isTTY;
      if (!yes && !(asks && (await confirmTrust(waiting)))) {
        if (!asks) call.print(files, () => showFiles(waiting));
        throw new MusterError(
          "refused",
          'Nothing was trusted. To trust these files, run "muster trust --yes".',
        );
      }
      const json = waiting.map(({ path, hash }) => ({ path, hash }));
      const done = `Trusted ${counted(waiting.length, "file")}.`;
      call.print(await answerOf(routes.trust.$post({ param, json })), () =>
        asks ? done : `${showFiles(waiting)}\n${done}`,
      );
    });
}
