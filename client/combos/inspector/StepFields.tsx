import { createSignal, Show } from "solid-js";
import * as v from "valibot";
import type { AgentStep, Step } from "../../../shared/combo.ts";
import { Title } from "../../../shared/text.ts";
import { useProject } from "../../api/project.ts";
import { hasNoModes, providerOf } from "../../launch/ChoiceFields.tsx";
import { Checkbox, Select, TextArea } from "../../ui/Field.tsx";
import { useBuilder } from "../builder.ts";
import { choicesOf } from "../describe.ts";
import { placeOf } from "../edits.ts";
import { FoldedFields } from "../FoldedFields.tsx";
import { openPreview } from "../Preview.tsx";
import { ActionFields } from "./ActionFields.tsx";
import { AgentFields } from "./AgentFields.tsx";
import { CheckFields, runsCommands } from "./CheckFields.tsx";
import { FailureFields } from "./FailureFields.tsx";
import { BoundFields, NameField, PathField, PlaceFields, placeWords } from "./fields.tsx";
import { PromptTools } from "./PromptTools.tsx";
import { SchemaField } from "./SchemaField.tsx";

const REVIEWS = [
  { id: "" as const, label: "No" },
  { id: "findings" as const, label: "Yes, and reports findings" },
  { id: "mutations" as const, label: "Yes, and reports findings and mutations" },
];

export function StepFields(props: { step: Step }) {
  const project = useProject();
  const builder = useBuilder();
  const [question, setQuestion] = createSignal<HTMLTextAreaElement>();
  const as = <Kind extends Step["kind"]>(kind: Kind) =>
    props.step.kind === kind ? (props.step as Extract<Step, { kind: Kind }>) : undefined;
  const change = (fields: Partial<Step>) => builder.editStep({ ...props.step, ...fields } as Step);

  function working() {
    const check = as("check");
    return as("agent") ?? (check && (runsCommands(check) || check.tree) ? check : undefined);
  }

  function usualTree() {
    const agent = as("agent");
    if (!agent) return "run";
    if (agent.review) return "copy";
    const choices = choicesOf(project, agent);
    // A CLI without modes cannot be held to reading, so it gets a copy.
    if (choices.mode === "read-only") return hasNoModes(providerOf(project, choices)) ? "copy" : "run";
    return placeOf(builder.steps(), agent.name)?.member === undefined ? "run" : "own";
  }

  function refuse(name: string) {
    if (builder.step(name)) return "Another step has that name.";
    if (/[{}]/.test(name)) return "A variable could not name a step with a brace.";
    return v.is(Title, name) ? undefined : "A name has 1 to 500 characters.";
  }

  return (
    <>
      <NameField
        label="Step name"
        value={props.step.name}
        refuse={refuse}
        onChange={(name) => builder.rename(props.step.name, name)}
      />
      <Show when={as("agent")}>
        {(agent) => (
          <AgentFields
            value={agent()}
            onChange={change}
            promptHint="What this step does. Type / for a skill."
            onPreview={() => openPreview(builder, agent().name)}
          />
        )}
      </Show>
      <Show when={as("agent")}>
        {(agent) => (
          <Select<NonNullable<AgentStep["review"]> | "">
            label="Reviews the gathered diff"
            hint={agent().review && "It gets the whole diff, a copy of that code and no handoff."}
            options={REVIEWS}
            value={agent().review ?? ""}
            onChange={(review) => change({ review: review || undefined })}
          />
        )}
      </Show>
      <Show when={as("agent")}>
        {(agent) => (
          <Checkbox
            value={agent().grills ?? false}
            onChange={(grills) => change({ grills: grills || undefined })}
          >
            Grills: asks for one decision at a time, with a recommendation, and each answer is recorded
          </Checkbox>
        )}
      </Show>
      <Show when={as("check")}>{(check) => <CheckFields value={check()} onChange={change} />}</Show>
      <Show when={as("approval")}>
        <TextArea
          label="Question"
          placeholder="Is this plan right?"
          rows={3}
          ref={setQuestion}
          value={as("approval")?.prompt ?? ""}
          onChange={(prompt) => change({ prompt })}
        >
          <PromptTools area={question()} />
        </TextArea>
      </Show>
      <Show when={as("action")}>{(step) => <ActionFields value={step()} onChange={change} />}</Show>
      <Show when={as("parallel")}>
        <p class="dim">
          Its steps start together and do not see each other's output. The next step gets all of it, labelled.
          Each agent that may write works in its own copy of the files.
        </p>
      </Show>
      <FailureFields step={props.step} onChange={(onFail) => change({ onFail })} />
      <FoldedFields
        title="More"
        set={[
          props.step.when && "condition",
          as("agent")?.each && "list",
          ...placeWords(working() ?? {}),
          as("agent")?.schema && "schema",
        ]}
      >
        <PathField
          label="Only if"
          hint="It is skipped if what is at this path is empty or false."
          placeholder="Always"
          value={props.step.when}
          onChange={(when) => change({ when })}
        />
        <Show when={as("agent")}>
          <PathField
            label="For each of"
            hint="A path to a list. It runs once for each entry, which is {{item}}."
            placeholder="Once"
            value={as("agent")?.each}
            onChange={(each) => change({ each })}
          />
        </Show>
        <Show when={working()}>
          {(step) => <PlaceFields value={step()} usual={usualTree()} onChange={change} />}
        </Show>
        <Show when={as("agent")}>{(agent) => <BoundFields value={agent()} onChange={change} />}</Show>
        <Show when={as("agent") && !as("agent")?.review}>
          <SchemaField value={as("agent")?.schema} onChange={(schema) => change({ schema })} />
        </Show>
      </FoldedFields>
    </>
  );
}
