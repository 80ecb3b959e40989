import type { Command } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import { isObject } from "../../../shared/collections.ts";
import { MusterError, parse } from "../../../shared/error.ts";
import type { FieldChange, Piece } from "../../../shared/request/draft-diff.ts";
import type { IntakeRequest } from "../../../shared/request/request.ts";
import { DraftEdit, FIELDS } from "../../../shared/request/request-draft.ts";
import { callOf } from "../call.ts";
import { jsonFileOrStdin } from "../input.ts";
import { fetchRequest, printWhenSettled } from "./intake-call.ts";
import { asVersion } from "./intake-input.ts";

/** The output of `show --json` has the fields one level down, and names the version that was seen. */
function flattened(json: unknown) {
  if (!isObject(json) || !isObject(json.fields)) return json;
  const beside = Object.entries(json).filter(([key]) => ["title", "base", ...FIELDS].includes(key));
  return { base: json.draft ?? json.version, ...json.fields, ...Object.fromEntries(beside) };
}

async function readEdit(file: string, id: string) {
  const name = file === "-" ? "The input" : file;
  const json = await jsonFileOrStdin(file);
  if (!isObject(json))
    throw new MusterError(
      "invalid",
      `${name} is not a draft. Give an object with any of: title, ${FIELDS.join(", ")}.`,
    );
  if (json.fields && typeof json.id === "string" && !json.id.startsWith(id.toLowerCase()))
    throw new MusterError(
      "refused",
      `${name} is of another request, ${json.id}. Remove its "id" and "draft" to use it here.`,
    );
  return parse(DraftEdit, flattened(json), name);
}

const IN_TEXT: Record<Piece["kind"], [string, string]> = {
  same: ["", ""],
  added: ["{+", "+}"],
  removed: ["[-", "-]"],
};
const IN_LIST: Record<Piece["kind"], string> = { same: " ", added: "+", removed: "-" };

function describeChange({ field, label, pieces }: FieldChange) {
  const text =
    field === "criteria"
      ? pieces.map(({ kind, text }) => `${IN_LIST[kind]} ${text}`).join("\n")
      : pieces.map(({ kind, text }) => IN_TEXT[kind].join(text)).join("");
  return `${label}\n${text.replace(/^/gm, "  ")}`;
}

function versionOf({ drafts }: IntakeRequest, version: number) {
  const found = drafts.find((draft) => draft.version === version);
  if (found) return found;
  throw new MusterError(
    "not-found",
    drafts.length > 0
      ? `There is no version ${version}. The latest is ${drafts.length}.`
      : 'This request has no draft yet. Write one with "muster intake edit".',
  );
}

export function addDraftCommands(intake: Command) {
  intake
    .command("edit <id> <file>")
    .description(
      'write a new version of the draft from JSON; what it leaves out stays; "-" reads standard input',
    )
    .option("--base <version>", "refuse unless this is the latest version", asVersion)
    .action(async (id: string, file: string, { base }: { base?: number }, command: Command) => {
      const call = callOf(command);
      const edit = await readEdit(file, id);
      const { route, param } = await call.item("requests", id);
      const json = { ...edit, base: base ?? edit.base };
      await printWhenSettled(call, await answerOf(route.draft.$put({ param, json })));
    });

  intake
    .command("extract <id>")
    .description("have a model draft a request, or draft it again")
    .option("--provider <id>", "in place of the one that it had")
    .option("--wait", "return when it needs a person; exit 1 if the extraction failed")
    .action(
      async (id: string, { provider, wait }: { provider?: string; wait?: boolean }, command: Command) => {
        const call = callOf(command);
        const { route, param } = await call.item("requests", id);
        await printWhenSettled(
          call,
          await answerOf(route.extract.$post({ param, json: { provider } })),
          wait,
        );
      },
    );

  intake
    .command("diff <id>")
    .description("show what changed between two versions of a draft")
    .option("--from <version>", "by default, the one before --to; 0 is no draft", asVersion)
    .option("--to <version>", "by default, the latest", asVersion)
    .action(async (id: string, options: { from?: number; to?: number }, command: Command) => {
      const call = callOf(command);
      const [request, { diffDrafts }] = await Promise.all([
        fetchRequest(call, id),
        import("../../../shared/request/draft-diff.ts"),
      ]);
      const after = versionOf(request, options.to ?? request.draft);
      const { from = after.version - 1 } = options;
      const changes = diffDrafts(from === 0 ? undefined : versionOf(request, from), after);
      const whose = after.writer === "model" ? "the model" : "a person";
      call.print({ from, to: after.version, writer: after.writer, changes }, () =>
        [
          `Version ${after.version}, by ${whose}, against ${from === 0 ? "no draft" : `version ${from}`}`,
          ...(changes.length > 0 ? changes.map(describeChange) : ["The title and the fields are the same."]),
        ].join("\n\n"),
      );
    });
}
