import { type Command, InvalidArgumentError } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import { describeLines } from "../../../shared/review.ts";
import { counted } from "../../../shared/text.ts";
import { callOf } from "../call.ts";
import { brief } from "../format.ts";
import { textOrStdin } from "../input.ts";
import { reviewableList, reviewDetails } from "./review-format.ts";
import { onWork, workCommand } from "./work-argument.ts";

type Place = { path: string; line: number; endLine?: number };

function asPlace(word: string): Place {
  const [, path, line, endLine] = /^(?:\.\/)?(.+):(\d+)(?:-(\d+))?$/s.exec(word) ?? [];
  if (!path) throw new InvalidArgumentError("Give FILE:LINE or FILE:FIRST-LAST.");
  return { path, line: Number(line), endLine: endLine ? Number(endLine) : undefined };
}

async function reach(command: Command, name = ".") {
  const call = callOf(command);
  const { routes, param } = await call.project();
  return {
    print: call.print,
    json: call.json,
    review: routes.review,
    openedDiffs: routes.waves["opened-diffs"],
    param,
    on: onWork(name, command.opts()),
  };
}

function addReading(group: Command) {
  group
    .command("list")
    .description("list the checkout, the worktrees and the branches with unmerged commits")
    .action(async (_options, command: Command) => {
      const { print, review, param } = await reach(command);
      print(await answerOf(review.list.$get({ param })), reviewableList);
    });

  workCommand(group, "show", "show a work's exact code, changed files and comments").action(
    async (work: string, _options, command: Command) => {
      const { print, review, param, on } = await reach(command, work);
      const state = await answerOf(review.$get({ param, query: on }));
      print(
        { ...state, files: await answerOf(review.files.$get({ param, query: state.code })) },
        reviewDetails,
      );
    },
  );

  workCommand(group, "diff", "print its diff against the base, with uncommitted and untracked files")
    .argument("[files...]")
    .action(async (work: string, paths: string[], _options, command: Command) => {
      const { print, json, review, openedDiffs, param, on } = await reach(command, work);
      const { code } = await answerOf(review.$get({ param, query: on }));
      const { patch } = await answerOf(review.patch.$post({ param, json: { code, paths } }));
      // A pipe gets the carriage returns too, so that the patch applies.
      if (json || process.stdout.isTTY) print({ code, patch }, () => patch.trimEnd() || "No changes.");
      else process.stdout.write(patch);
      if (paths.length === 0) await answerOf(openedDiffs.$post({ param, json: { ...on, tree: code.tree } }));
    });
}

function addCommenting(group: Command) {
  workCommand(group, "comment", "comment on a line or a range")
    .argument("<file:line>", "such as src/cart.ts:12 or src/cart.ts:12-18", asPlace)
    .argument("<text>", "- reads it from standard input")
    .option("--old", "count the lines in the file as it was before the change")
    .action(async (work: string, place: Place, text: string, { old }: { old?: true }, command: Command) => {
      const { print, review, param, on } = await reach(command, work);
      const json = { ...on, ...place, side: old ? "old" : "new", text: await textOrStdin(text) } as const;
      print(
        await answerOf(review.comments.$post({ param, json })),
        (comment) => `Added comment ${brief(comment.id)} on ${comment.path}, ${describeLines(comment)}.`,
      );
    });

  async function change(command: Command, id: string, json: { text?: string; deleted?: true }, did: string) {
    const { print, review, param } = await reach(command);
    const at = { ...param, id: encodeURIComponent(id) };
    const changed = await answerOf(review.comments[":id"].$patch({ param: at, json }));
    print(changed, () => `${did} comment ${brief(changed.id)}.`);
  }
  group
    .command("edit <comment> <text>")
    .description("change a comment, which then counts as not sent")
    .action(async (id: string, text: string, _options, command: Command) =>
      change(command, id, { text: await textOrStdin(text) }, "Changed"),
    );
  group
    .command("delete <comment>")
    .description("delete a comment")
    .action((id: string, _options, command: Command) => change(command, id, { deleted: true }, "Deleted"));

  workCommand(group, "send", "give its agent the comments that it has not had, in one message")
    .argument("[note]")
    .action(async (work: string, note = "", _options, command: Command) => {
      const { print, review, param, on } = await reach(command, work);
      print(
        await answerOf(review.send.$post({ param, json: { ...on, note: await textOrStdin(note) } })),
        ({ agent, comments }) =>
          `Sent ${comments ? counted(comments, "comment") : "the note"} to agent ${brief(agent)}.`,
      );
    });
}

function addJudging(group: Command) {
  workCommand(group, "approve", "record your passing verdict on its exact code")
    .argument("[note]")
    .option("--tree <id>", 'refuse unless its files are still those that "show" gave this id')
    .action(async (work: string, note = "", { tree }: { tree?: string }, command: Command) => {
      const { print, review, param, on } = await reach(command, work);
      print(
        await answerOf(
          review.approve.$post({ param, json: { ...on, shown: { tree }, note: await textOrStdin(note) } }),
        ),
        (verdict) =>
          `Approved head ${brief(verdict.head)}, tree ${brief(verdict.tree)}, on base ${brief(verdict.base)}.`,
      );
    });

  workCommand(group, "reject", "record your failing verdict, and a rejected approach on its ticket")
    .argument("<reason>")
    .option("--approach <title>", "name the approach that is not to be tried again")
    .option("--send", "give its agent the reason and the comments")
    .action(
      async (work: string, reason: string, options: { approach?: string; send?: true }, command: Command) => {
        const { print, review, param, on } = await reach(command, work);
        const json = { ...options, ...on, reason: await textOrStdin(reason) };
        print(await answerOf(review.reject.$post({ param, json })), ({ head, ticket, sent }) =>
          [
            `Rejected head ${brief(head)}.`,
            ticket && `Ticket ${brief(ticket)} has it as a rejected approach.`,
            sent && `Told agent ${brief(sent.agent)}.`,
          ]
            .filter(Boolean)
            .join(" "),
        );
      },
    );
}

export function addReviewCommands(program: Command) {
  const group = program
    .command("review")
    .description("read, comment on, approve and reject a branch, worktree, pull request or agent's work");
  addReading(group);
  addCommenting(group);
  addJudging(group);
}
