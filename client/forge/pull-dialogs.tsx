import { createSignal, For, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { FORGE_NAMES } from "../../shared/forge.ts";
import { Strategy } from "../../shared/landing.ts";
import { type ListedCommit, type Pull, type PullPlan, pullName, pullNoun } from "../../shared/pull.ts";
import { capitalized, counted, shortSha } from "../../shared/text.ts";
import type { OnWork } from "../../shared/work.ts";
import { routes, useProject } from "../api/project.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Checkbox, Select, TextArea, TextField } from "../ui/Field.tsx";
import { Markdown } from "../ui/Markdown.tsx";

type Props = { on: OnWork; onDone(): void; onClose(): void };

const Commits = (props: { of: { commits: ListedCommit[]; total: number } }) => (
  <ul class="commits">
    <For each={props.of.commits}>
      {({ sha, subject, author }) => (
        <li class="line">
          <code class="dim">{shortSha(sha)}</code>
          <span class="grow clip">{subject}</span>
          <span class="dim">{author}</span>
        </li>
      )}
    </For>
    <Show when={props.of.total - props.of.commits.length}>
      {(more) => <li class="dim">And {more()} more</li>}
    </Show>
  </ul>
);

// Edits outlive the dialog, so that a stray Esc loses nothing. Other evidence starts afresh.
const edits = new Map<string, { title: string; body: string }>();

export function OpenPullDialog(props: Props & { plan: PullPlan }) {
  const { param } = useProject();
  const { plan, on } = props;
  const { kind, head, updates, replaces, total } = plan;
  const [text, setText] = createSignal(edits.get(plan.body) ?? { title: plan.title, body: plan.body });
  const edit = (fields: { title?: string; body?: string }) =>
    edits.set(plan.body, setText({ ...text(), ...fields }));
  const [draft, setDraft] = createSignal(false);
  const [mayReplace, setMayReplace] = createSignal(false);
  const [isPreview, setPreview] = createSignal(false);

  async function send() {
    const json = { ...on, ...text(), head, draft: draft(), replace: replaces?.head };
    await answerOf(routes.forge.open.$post({ param, json })).finally(props.onDone);
    edits.delete(plan.body);
  }

  const verb = updates ? "update" : "open";
  return (
    <Dialog
      class="pull-dialog"
      title={
        updates
          ? `Update ${pullName({ kind, number: updates })}`
          : `Open a ${pullNoun(kind)} into ${plan.baseBranch}`
      }
      submit={total > 0 ? `Push and ${verb}` : capitalized(verb)}
      cannotSubmit={replaces && !mayReplace()}
      onSubmit={send}
      onClose={props.onClose}
      aside={
        <Show when={!updates}>
          <Checkbox value={draft()} onChange={setDraft}>
            As a draft
          </Checkbox>
        </Show>
      }
    >
      <div class="stack leaving">
        <p>
          {total > 0 ? `${counted(total, "commit")} will go to` : "Every commit is already in"}{" "}
          <code>{plan.branch}</code> on {plan.repository.replace(/^https?:\/\//, "")}
        </p>
        <Commits of={plan} />
      </div>
      <Show when={replaces}>
        {(lacking) => (
          <div class="notice stack leaving">
            <p>That branch has {counted(lacking().total, "commit")} that this work lacks:</p>
            <Commits of={lacking()} />
            <Checkbox value={mayReplace()} onChange={setMayReplace}>
              Overwrite the branch, if nothing more has been pushed to it
            </Checkbox>
          </div>
        )}
      </Show>
      <TextField
        label="Title"
        value={text().title}
        onChange={(title) => edit({ title })}
        required
        autofocus
      />
      <Show
        when={isPreview()}
        fallback={<TextArea label="Text" rows={14} value={text().body} onChange={(body) => edit({ body })} />}
      >
        <div class="preview">
          <Markdown text={text().body.replace(/^<!--.*-->$/gm, "")} />
        </div>
      </Show>
      <Checkbox value={isPreview()} onChange={setPreview}>
        Preview the text
      </Checkbox>
    </Dialog>
  );
}

export function MergePullDialog(props: Props & { pull: Pull; obstacles: string[] }) {
  const { param } = useProject();
  const { pull, obstacles, on } = props;
  const isOverride = obstacles.length > 0;
  const [strategy, setStrategy] = createSignal<Strategy>("merge");
  const [reason, setReason] = createSignal("");
  const offered = Strategy.options.filter((id) => id !== "rebase" || pull.kind === "github");

  function merge() {
    const json = {
      ...on,
      head: pull.head,
      strategy: strategy(),
      override: isOverride ? reason() : undefined,
    };
    return answerOf(routes.forge.merge.$post({ param, json })).finally(props.onDone);
  }

  return (
    <Dialog
      title={`Merge ${pullName(pull)} into ${pull.baseBranch}`}
      submit={isOverride ? "Override and merge" : "Merge"}
      onSubmit={merge}
      onClose={props.onClose}
    >
      <p class="dim">
        {FORGE_NAMES[pull.kind]} merges it only while its head is <code>{shortSha(pull.head)}</code>.
      </p>
      <Show when={isOverride}>
        <div class="notice stack">
          <For each={obstacles}>{(obstacle) => <p>{obstacle}.</p>}</For>
        </div>
        <TextField
          label="Why merge all the same?"
          hint="Your reason is recorded with the merge."
          value={reason()}
          onChange={setReason}
          required
          autofocus
        />
      </Show>
      <Select
        label="How"
        options={offered.map((id) => ({ id, label: capitalized(id) }))}
        value={strategy()}
        onChange={setStrategy}
        autofocus={!isOverride}
      />
    </Dialog>
  );
}
