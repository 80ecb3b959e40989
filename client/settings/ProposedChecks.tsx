import "./settings.css";
import { createSignal, For, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import type { Check, ProposedCheck } from "../../shared/check.ts";
import { counted, named } from "../../shared/text.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { Problem } from "../ui/action.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { Checkbox } from "../ui/Field.tsx";

type Add = (checks: Check[]) => unknown;

/** Lets a person choose among the checks that the project's own files suggest. */
export const proposeChecks = (add: Add) =>
  openDialog((close) => <ProposedChecks add={add} onClose={close} />);

function ProposedChecks(props: { add: Add; onClose(): void }) {
  const { param } = useProject();
  const proposal = createFetched(
    () => param,
    () => answerOf(routes.checks.proposal.$get({ param })),
  );
  const [choices, setChoices] = createSignal(new Map<ProposedCheck, boolean>());
  const all = () => proposal.value()?.checks ?? [];
  // CI usually runs the package's scripts already, under whatever name.
  const isChosen = (check: ProposedCheck) =>
    choices().get(check) ?? (check.isFromCi || !all().some(({ isFromCi }) => isFromCi));
  const chosen = () => all().filter(isChosen);
  const choose = (checks: ProposedCheck[], isIn: boolean) =>
    setChoices(new Map([...choices(), ...checks.map((check) => [check, isIn] as const)]));

  return (
    <Dialog
      title="Proposed checks"
      class="proposed-checks"
      submit={all().length > 0 ? `Add ${counted(chosen().length, "check")}` : undefined}
      cannotSubmit={chosen().length === 0}
      onSubmit={() =>
        props.add(chosen().map(({ name, command, folder, paths }) => ({ name, command, folder, paths })))
      }
      onClose={props.onClose}
      aside={
        <button
          type="button"
          class="button quiet dim"
          onClick={() => choose(all(), chosen().length < all().length)}
        >
          {chosen().length < all().length ? "Select all" : "Select none"}
        </button>
      }
    >
      <Problem>{proposal.error()}</Problem>
      <Show
        when={all().length > 0}
        fallback={
          <Show when={!proposal.error()}>
            <p class="dim">
              {proposal.value()
                ? "No further check was found in .github/workflows, .gitlab-ci.yml or package.json. Write your own in Settings."
                : "Reading the project's CI files…"}
            </p>
          </Show>
        }
      >
        <p class="dim">
          From this project's CI files and package scripts. Those that you add will run on this machine, with
          your rights.
        </p>
        <ul class="rows">
          <For each={all()}>
            {(check) => (
              <li class="stack">
                <Checkbox value={isChosen(check)} onChange={(isIn) => choose([check], isIn)}>
                  <strong class="grow">{check.name}</strong>
                  <small class="dim">{check.source}</small>
                </Checkbox>
                <code>{check.command}</code>
                <Show when={check.folder || check.paths}>
                  <small class="dim">
                    {[
                      check.folder && `In ${check.folder}`,
                      check.paths && `For changes to ${named(check.paths)}`,
                    ]
                      .filter(Boolean)
                      .join(" · ")}
                  </small>
                </Show>
              </li>
            )}
          </For>
        </ul>
      </Show>
      <For each={proposal.value()?.unread}>{(note) => <p class="dim">Left out: {note}.</p>}</For>
    </Dialog>
  );
}
