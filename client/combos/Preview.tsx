import { createSignal, Index, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import type { Inputs } from "../../shared/combo.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { TicketSelect } from "../launch/TicketSelect.tsx";
import { Problem } from "../ui/action.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import type { Builder } from "./builder.ts";
import { validOf } from "./form.ts";
import { InputFields } from "./InputFields.tsx";

const STAND_IN = /(‹[^‹›\n]*›)/;

/** The exact text that the step's agent, or its fixer, would be given. */
export const openPreview = ({ draft, combo }: Builder, step: string, ofFixer = false) =>
  openDialog((close) => {
    const { param } = useProject();
    const [ticket, setTicket] = createSignal<string>();
    const [inputs, setInputs] = createSignal<Inputs>({});
    const preview = createFetched(
      () => [ticket(), inputs()],
      async () => {
        const json = { combo: validOf(draft.form()), step, ofFixer, ticket: ticket(), inputs: inputs() };
        return answerOf(routes.runs.preview.$post({ param, json }));
      },
    );
    return (
      <Dialog title={`What ${ofFixer ? "the fixer of " : ""}${step} is told`} class="preview" onClose={close}>
        <div class="fields">
          <TicketSelect value={ticket()} onChange={setTicket} />
          <InputFields inputs={combo().inputs} value={inputs()} onChange={setInputs} isPreview />
        </div>
        <Show when={!preview.error()} fallback={<Problem>{preview.error()}</Problem>}>
          {/* biome-ignore lint/a11y: what scrolls must be within the keyboard's reach. */}
          <pre class="listing" role="log" aria-live="off" aria-label="The prompt" tabindex="0">
            <Index each={preview.value()?.prompt.split(STAND_IN)}>
              {(part, at) => <span classList={{ "stand-in": at % 2 === 1 }}>{part()}</span>}
            </Index>
          </pre>
          <p class="dim">What only a run can know is marked in its place.</p>
        </Show>
      </Dialog>
    );
  });
