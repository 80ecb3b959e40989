import { createEffect, createMemo, createSignal, on, Show } from "solid-js";
import { type Fixer, type Step, TAIL_CHARS, Tree } from "../../../shared/combo.ts";
import { Checkbox, NumberField, Select, TextField } from "../../ui/Field.tsx";
import { useBuilder } from "../builder.ts";
import { TREES } from "../describe.ts";
import { placeOf } from "../edits.ts";
import { pathsBefore } from "../references.ts";

export type Editing<Value> = { value: Value; onChange(change: Partial<Value>): void };

type NameProps = {
  label: string;
  value: string;
  /** Why it cannot be the name. */
  refuse(name: string): string | undefined;
  onChange(name: string): void;
};

/** A name that others refer to. It is taken at Enter or on leaving, so that no half of it is ever the name. */
export function NameField(props: NameProps) {
  const [typed, setTyped] = createSignal<string>();
  const name = createMemo(() => props.value);
  const wanted = () => (typed()?.trim() === name() ? undefined : typed()?.trim());
  const refusal = () => (wanted() === undefined ? undefined : props.refuse(wanted() ?? ""));
  createEffect(on(name, () => setTyped(undefined)));

  function take() {
    const next = wanted();
    if (next && !refusal()) props.onChange(next);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the events are those of the field inside.
    <div
      class="name"
      onKeyDown={({ key }) => key === "Escape" && setTyped(undefined)}
      data-pending={wanted() === undefined ? undefined : ""}
      onChange={take}
    >
      <TextField label={props.label} value={typed() ?? name()} onChange={setTyped} />
      <Show when={refusal()}>
        <small role="alert" data-tone="error">
          {refusal()} It is still “{name()}”.
        </small>
      </Show>
    </div>
  );
}

/** What the step can read of the inputs and of earlier steps. */
export function usePaths(step: () => Step | undefined) {
  const { combo, steps } = useBuilder();
  return () => pathsBefore(combo(), placeOf(steps(), step()?.name)?.index ?? 0);
}

// A browser's list of suggestions is slow to fill, and the nearest steps come first.
const SUGGESTED = 40;

export function PathField(props: {
  label: string;
  hint: string;
  placeholder: string;
  value: string | undefined;
  onChange(path: string | undefined): void;
}) {
  const paths = usePaths(useBuilder().chosen);
  return (
    <TextField
      {...props}
      value={props.value ?? ""}
      suggestions={paths()
        .slice(0, SUGGESTED)
        .map(({ path }) => path)}
      onChange={(path) => props.onChange(path || undefined)}
    />
  );
}

export const TimeLimit = (props: Editing<Pick<Fixer, "minutes">> & { usual?: number }) => (
  <NumberField
    label="Time limit (min)"
    placeholder={String(props.usual ?? "None")}
    value={props.value.minutes}
    onChange={(minutes) => props.onChange({ minutes })}
  />
);

export const placeWords = ({ tree, tailChars, files, noCommit }: Fixer) => [
  tree && "folder",
  files && "files",
  noCommit && "no commit",
  tailChars !== undefined && "tail",
];

export const BoundFields = (props: Editing<Pick<Fixer, "files" | "noCommit">>) => (
  <>
    <PathField
      label="May change only"
      hint="A path to a list of files, such as item.files. It fails if it changes another."
      placeholder="Any file"
      value={props.value.files}
      onChange={(files) => props.onChange({ files })}
    />
    <Checkbox
      value={props.value.noCommit ?? false}
      onChange={(isSet) => props.onChange({ noCommit: isSet || undefined })}
    >
      It fails if it commits
    </Checkbox>
  </>
);

export const PlaceFields = (props: Editing<Pick<Fixer, "tree" | "tailChars">> & { usual: Tree }) => (
  <>
    <Select<Tree | "">
      label="Works in"
      hint={props.value.tree === "empty" ? "It sees nothing but its own prompt." : undefined}
      options={[
        { id: "", label: `${TREES[props.usual]} (default)` },
        ...Tree.options
          .filter((id) => id !== props.usual || id === props.value.tree)
          .map((id) => ({ id, label: TREES[id] })),
      ]}
      value={props.value.tree ?? ""}
      onChange={(tree) => props.onChange({ tree: tree || undefined })}
    />
    <NumberField
      label="Tail length"
      hint="How many of its terminal's last characters are handed on."
      placeholder={String(TAIL_CHARS)}
      value={props.value.tailChars}
      onChange={(tailChars) => props.onChange({ tailChars })}
    />
  </>
);
