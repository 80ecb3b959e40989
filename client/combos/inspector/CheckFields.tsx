import { Show } from "solid-js";
import { CHECK_MINUTES } from "../../../shared/check.ts";
import { BUILT_IN_CHECKS, type BuiltInCheck, type CheckStep } from "../../../shared/combo.ts";
import { Select, TextArea } from "../../ui/Field.tsx";
import { type Editing, TimeLimit } from "./fields.tsx";

const CHECKS = [
  { id: "" as const, label: "A command exits with 0" },
  ...(Object.keys(BUILT_IN_CHECKS) as BuiltInCheck[]).map((id) => ({ id, label: BUILT_IN_CHECKS[id] })),
];

const takesPaths = (builtin: string | undefined) => builtin === "paths-changed" || builtin === "only-paths";

export const runsCommands = ({ builtin }: CheckStep) => !builtin || builtin === "project-checks";

export const CheckFields = (props: Editing<CheckStep>) => (
  <>
    <Select<BuiltInCheck | "">
      label="Passes if"
      options={CHECKS}
      value={props.value.builtin ?? ""}
      onChange={(builtin) =>
        props.onChange({
          builtin: builtin || undefined,
          command: undefined,
          paths: takesPaths(builtin) ? props.value.paths : undefined,
        })
      }
    />
    <Show when={!props.value.builtin || props.value.command}>
      <div class="field typed">
        <TextArea
          label="Command"
          placeholder="npm test"
          rows={2}
          value={props.value.command ?? ""}
          onChange={(command) => props.onChange({ command })}
        />
      </div>
    </Show>
    <Show when={takesPaths(props.value.builtin) || props.value.paths}>
      <div class="field typed">
        <TextArea
          label="Paths"
          hint="Files, folders and globs, one on each line. With none, those that the ticket owns."
          placeholder="src/**/*.test.ts"
          rows={3}
          value={props.value.paths?.join("\n") ?? ""}
          onChange={(text) => props.onChange({ paths: text ? text.split("\n") : undefined })}
        />
      </div>
    </Show>
    <Show when={runsCommands(props.value)}>
      <TimeLimit {...props} usual={CHECK_MINUTES} />
    </Show>
  </>
);
