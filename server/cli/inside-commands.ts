import type { Command } from "commander";
import { parse } from "../../shared/error.ts";
import { Report } from "../../shared/result.ts";
import { IdPrefix } from "../../shared/text.ts";
import { callOf } from "./call.ts";
import { asKeyword, jsonFileOrStdin } from "./input.ts";

type ReportOptions = { summary: string; question?: string[]; data?: string };

/** The commands that agents call. */
export function addInsideCommands(program: Command) {
  program
    .command("report <status>")
    .description("inside an agent: end its step as done, blocked or failed")
    .option("--summary <text>", "what the next step should know", "")
    .option("--question <text>", "a question for a person; repeat for more", (text, all: string[] = []) => [
      ...all,
      text,
    ])
    .option("--data <file>", 'a JSON file to hand on; "-" reads standard input')
    .action(async (status: string, options: ReportOptions, command: Command) => {
      const call = callOf(command);
      const data = options.data === undefined ? undefined : await jsonFileOrStdin(options.data);
      const report = parse(
        Report,
        { status: asKeyword(status), summary: options.summary, questions: options.question, data },
        "The report",
      );
      const { submitResult } = await import("../runs/report.ts");
      const result = await call.withStore((store) => submitResult(call.home, store, call.actor, report));
      call.print(result, () => `Reported ${result.status}.`);
    });

  program
    .command("handoff <id>")
    .description("print all of a handoff, with the step's whole output")
    .action(async (id: string, _options, command: Command) => {
      const call = callOf(command);
      const { wholeHandoff } = await import("../runs/prompts/whole-handoff.ts");
      const prefix = parse(IdPrefix, id, "The id");
      const whole = await call.withStore((store) => wholeHandoff(call.home, store, call.actor, prefix));
      call.print(whole, ({ fields, output }) =>
        [fields, output && `Its whole output:\n${output}`].filter(Boolean).join("\n\n"),
      );
    });

  program
    .command("mcp")
    .description("serve the record over MCP on standard input and output")
    .option("--home <dir>", "in place of MUSTER_HOME")
    .option("--agent <id>", "in place of MUSTER_AGENT")
    .option("--only <tool>", "serve this tool and no other")
    .action(async (_options, command: Command) => {
      const { startMcp } = await import("./start-mcp.ts");
      await startMcp(command.optsWithGlobals());
    });
}
