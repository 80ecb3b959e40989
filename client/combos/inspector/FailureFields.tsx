import { Show } from "solid-js";
import type { OnFail, Step } from "../../../shared/combo.ts";
import { useProject } from "../../api/project.ts";
import { Checkbox, NumberField, Select } from "../../ui/Field.tsx";
import { useBuilder } from "../builder.ts";
import { usualAgent } from "../describe.ts";
import { placeOf } from "../edits.ts";
import { FoldedFields } from "../FoldedFields.tsx";
import { openPreview } from "../Preview.tsx";
import { AgentFields } from "./AgentFields.tsx";
import { BoundFields, PlaceFields, placeWords } from "./fields.tsx";

const PATHS = [
  { id: "stop", label: "Stop the run" },
  { id: "fix", label: "Send it to a fixer" },
  { id: "again", label: "Try again" },
];
const USUAL_ROUNDS = 2;
const FIX_PROMPT =
  "Find the cause of the failure and fix it. Do not weaken a test or a check to make it pass.";

export function FailureFields(props: { step: Step; onChange(onFail: OnFail | undefined): void }) {
  const project = useProject();
  const builder = useBuilder();
  const onFail = () => props.step.onFail;
  const change = (fields: Partial<OnFail>) =>
    props.onChange({ rounds: USUAL_ROUNDS, ...onFail(), ...fields });
  const path = () => (onFail() ? (onFail()?.fix ? "fix" : "again") : "stop");
  const earlier = () => builder.steps().slice(0, placeOf(builder.steps(), props.step.name)?.index);

  function setPath(path: string) {
    if (path === "stop") return props.onChange(undefined);
    change({ fix: path === "fix" ? { ...usualAgent(project), prompt: FIX_PROMPT } : undefined });
  }

  return (
    <>
      <Select
        label={props.step.kind === "approval" ? "If it is rejected" : "On failure"}
        options={PATHS}
        value={path()}
        onChange={setPath}
      />
      <Show when={onFail()}>
        <div class="fields">
          <Select
            label="Go on from"
            options={[
              { id: "", label: "This step" },
              ...earlier().map(({ name }, index) => ({ id: name, label: `${index + 1} ${name}` })),
            ]}
            value={onFail()?.from === props.step.name ? "" : (onFail()?.from ?? "")}
            onChange={(from) => change({ from: from || undefined })}
          />
          <NumberField
            label="Rounds at most"
            placeholder="1"
            unset={1}
            value={onFail()?.rounds}
            onChange={(rounds = 1) => change({ rounds })}
          />
        </div>
        <Checkbox
          value={onFail()?.thenAsk ?? false}
          onChange={(isSet) => change({ thenAsk: isSet || undefined })}
        >
          Then bring it to me as a design problem
        </Checkbox>
      </Show>
      <Show when={onFail()?.fix}>
        {(fix) => (
          <fieldset class="stack inset">
            <legend>Fixer</legend>
            <AgentFields
              value={fix()}
              onChange={(fields) => change({ fix: { ...fix(), ...fields } })}
              promptHint="The fixer also gets the failure's evidence."
              onPreview={() => openPreview(builder, props.step.name, true)}
            />
            <FoldedFields title="More for the fixer" set={placeWords(fix())}>
              <PlaceFields
                value={fix()}
                usual="run"
                onChange={(fields) => change({ fix: { ...fix(), ...fields } })}
              />
              <BoundFields value={fix()} onChange={(fields) => change({ fix: { ...fix(), ...fields } })} />
            </FoldedFields>
          </fieldset>
        )}
      </Show>
    </>
  );
}
