import { createSignal, For, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { Strategy } from "../../shared/landing.ts";
import { counted, named } from "../../shared/text.ts";
import type { Code } from "../../shared/work.ts";
import { routes, useProject } from "../api/project.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Select, TextArea } from "../ui/Field.tsx";
import { createStored } from "../ui/stored.ts";
import type { Subject } from "./subject.ts";

/** `code` is as it was when the dialog opened, so that nothing unseen is committed or merged. */
type Props = Pick<Subject, "on" | "work"> & { code: Code; onDone(): void; onClose(): void };

export function CommitDialog(props: Props & { draft: string; files: string[] }) {
  const { param } = useProject();
  const [message, setMessage] = createSignal(props.draft);
  async function commit() {
    const json = { ...props.on, message: message(), code: props.code };
    await answerOf(routes.landing.commit.$post({ param, json }));
    props.onDone();
  }
  return (
    <Dialog
      title={`Commit to ${props.work.branch ?? props.work.title}`}
      submit="Commit"
      onSubmit={commit}
      onClose={props.onClose}
    >
      <TextArea
        label="Message"
        hint={`It takes ${counted(props.files.length, "file")}: ${named(props.files)}. Your git hooks run.`}
        rows={8}
        value={message()}
        onChange={setMessage}
        required
        autofocus
      />
    </Dialog>
  );
}

const STRATEGIES: Record<Strategy, string> = {
  merge: "Merge: keep its commits, under a merge commit",
  squash: "Squash: make one commit of it",
  rebase: "Rebase: put its commits on top of the base",
};

export function MergeDialog(
  props: Props & { drafts: Partial<Record<Strategy, string>>; obstacles: string[] },
) {
  const { param } = useProject();
  const strategy = createStored("merge-strategy", Strategy, "merge");
  const [messages, setMessages] = createSignal(props.drafts);
  const [reason, setReason] = createSignal("");
  const message = () => messages()[strategy.value()];
  const isOverride = () => props.obstacles.length > 0;

  async function merge() {
    const chosen = {
      strategy: strategy.value(),
      message: message(),
      override: isOverride() ? reason() : undefined,
    };
    await answerOf(routes.landing.merge.$post({ param, json: { ...props.on, ...chosen, code: props.code } }));
    props.onDone();
  }

  return (
    <Dialog
      title={`Merge into ${props.work.baseBranch}`}
      submit={isOverride() ? "Override and merge" : "Merge"}
      onSubmit={merge}
      onClose={props.onClose}
      aside={<span class="dim">Nothing is pushed.</span>}
    >
      <Show when={isOverride()}>
        <div class="notice stack">
          <For each={props.obstacles}>{(obstacle) => <p>{obstacle}.</p>}</For>
        </div>
        <TextArea
          label="Why merge all the same?"
          hint="Your reason is recorded with the merge."
          rows={2}
          value={reason()}
          onChange={setReason}
          required
          autofocus
        />
      </Show>
      <Select
        label="How"
        options={Strategy.options.map((id) => ({ id, label: STRATEGIES[id] }))}
        value={strategy.value()}
        onChange={strategy.set}
        autofocus={!isOverride()}
      />
      <Show when={message() !== undefined}>
        <TextArea
          label="Message"
          value={message() ?? ""}
          onChange={(text) => setMessages({ ...messages(), [strategy.value()]: text })}
          required
        />
      </Show>
    </Dialog>
  );
}
