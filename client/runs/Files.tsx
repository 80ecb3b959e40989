import { Show } from "solid-js";
import type { Tree } from "../../shared/combo.ts";
import type { Attempt, Run } from "../../shared/run.ts";
import type { Snapshot } from "../../shared/worktree.ts";
import { ChangedFiles, Diff } from "./Changes.tsx";
import { Fact } from "./Fact.tsx";

const TREES: Record<Tree, string> = {
  run: "The run's tree",
  copy: "A copy that is thrown away",
  own: "A tree of its own, which is applied back",
  empty: "An empty folder",
};

const Hash = (props: { of: string }) => <code title={props.of}>{props.of.slice(0, 10)}</code>;

const SnapshotView = (props: { name: string; snapshot: Snapshot | undefined }) => (
  <Show when={props.snapshot}>
    {(snapshot) => (
      <Fact name={props.name}>
        <p>
          <span class="dim">commit </span>
          <Show when={snapshot().head} fallback="none yet">
            {(head) => <Hash of={head()} />}
          </Show>
          <span class="dim"> · tree </span>
          <Hash of={snapshot().tree} />
        </p>
      </Fact>
    )}
  </Show>
);

/** Where an attempt worked, and the files before and after it. */
export function Files(props: { run: Run; attempt: Attempt }) {
  const changed = () => props.attempt.handoff?.changed;
  return (
    <>
      <Fact name="Folder">
        <p class="words">
          <code>{props.attempt.cwd}</code> <span class="dim">{TREES[props.attempt.tree]}</span>
        </p>
      </Fact>
      <SnapshotView name="Before" snapshot={props.attempt.before} />
      <SnapshotView name="After" snapshot={props.attempt.after} />
      <Fact name="Changed files">
        <Show
          when={Boolean(changed()?.total) && changed()}
          fallback={
            <p class="dim">
              {changed()
                ? "None"
                : props.attempt.handoff
                  ? "Unknown: this folder is not in git"
                  : "Known once it ends"}
            </p>
          }
        >
          {(changed) => <ChangedFiles changed={changed()} />}
        </Show>
      </Fact>
      <Show when={changed()?.total}>
        <Diff run={props.run.id} attempt={props.attempt.id} />
      </Show>
    </>
  );
}
