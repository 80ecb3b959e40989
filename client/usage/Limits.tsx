import { createResource, createSignal, For, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { parse } from "../../shared/error.ts";
import { BUDGET_PARTS, type Budget, Limits as LimitsSchema } from "../../shared/settings.ts";
import { api } from "../api/client.ts";
import { createAction, Problem } from "../ui/action.tsx";
import { showError } from "../ui/toasts.tsx";

const BUDGETS = [
  ["agentBudget", "Each agent"],
  ["dayBudget", "Each day, all projects"],
] as const;
const UNITS: Record<keyof Budget, string> = {
  tokens: "Tokens",
  dollars: "Dollars",
  minutes: "Minutes of work",
};

export function Limits() {
  const [spending] = createResource(() => answerOf(api.spending.$get()).catch(showError));
  /** Undefined until something is typed or saved. */
  const [isSaved, setSaved] = createSignal<boolean>();
  const action = createAction();

  async function save(event: SubmitEvent & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const amount = (name: string) => (form.get(name) ? Number(form.get(name)) : undefined);
    const budgets = BUDGETS.map(([scope]) => [
      scope,
      Object.fromEntries(BUDGET_PARTS.map((part) => [part, amount(`${scope}.${part}`)])),
    ]);
    const wanted = { maxAgents: amount("maxAgents"), ...Object.fromEntries(budgets) };
    setSaved(
      await action.run(() => answerOf(api.settings.$put({ json: parse(LimitsSchema, wanted, "The limit") }))),
    );
  }

  return (
    <Show when={spending.latest?.settings}>
      {(settings) => (
        <form
          class="stack"
          aria-label="Limits"
          data-unsaved={isSaved() === false}
          onSubmit={save}
          onInput={() => setSaved(false)}
        >
          <h2>Limits</h2>
          <p class="dim">
            At 80% of a budget an agent is listed under Needs you. At 100% it is interrupted, and can be
            resumed once the budget is raised. What a CLI does not record counts for nothing.
          </p>
          <Problem>{isSaved() ? undefined : settings().error}</Problem>
          <table class="limits">
            <thead>
              <tr>
                <td />
                <For each={BUDGET_PARTS}>{(part) => <th scope="col">{UNITS[part]}</th>}</For>
              </tr>
            </thead>
            <tbody>
              <For each={BUDGETS}>
                {([scope, label]) => (
                  <tr>
                    <th scope="row">{label}</th>
                    <For each={BUDGET_PARTS}>
                      {(part) => (
                        <td>
                          <input
                            class="control"
                            type="number"
                            min="0"
                            step="any"
                            placeholder="No limit"
                            name={`${scope}.${part}`}
                            aria-label={`${label}: ${UNITS[part]}`}
                            value={settings()[scope][part] ?? ""}
                          />
                        </td>
                      )}
                    </For>
                  </tr>
                )}
              </For>
              <tr>
                <th scope="row">Agents at once</th>
                <td>
                  <input
                    class="control"
                    type="number"
                    min="1"
                    name="maxAgents"
                    aria-label="Agents at once"
                    value={settings().maxAgents}
                    required
                  />
                </td>
                <td class="dim" colSpan={2}>
                  The rest are queued. Shells do not count.
                </td>
              </tr>
            </tbody>
          </table>
          <Problem>{action.error()}</Problem>
          <div class="line">
            <button type="submit" class="button">
              Save limits
            </button>
            <output class="dim">{isSaved() && "Saved"}</output>
          </div>
        </form>
      )}
    </Show>
  );
}
