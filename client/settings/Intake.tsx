import { createSignal, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { WEBHOOK_PATH, webhookExample } from "../../shared/request/request-source.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { createAction, Problem } from "../ui/action.tsx";
import { Copyable } from "../ui/Copyable.tsx";
import { confirmThen } from "../ui/dialogs.tsx";
import { Select } from "../ui/Field.tsx";
import { State } from "../ui/State.tsx";
import { Mail } from "./Mail.tsx";

const { settings } = routes.requests;

function Webhook(props: { isOn: boolean; onChange(): void }) {
  const { param } = useProject();
  const action = createAction();
  const [token, setToken] = createSignal<string>();

  async function makeToken() {
    setToken((await answerOf(settings.webhook.$post({ param }))).token);
    props.onChange();
  }
  async function revoke() {
    await answerOf(settings.webhook.$delete({ param }));
    setToken(undefined);
    props.onChange();
  }
  const text = "Whatever sends the present token is turned away from now on.";
  const askForToken = () =>
    props.isOn
      ? confirmThen({ title: "Replace the webhook's token?", text, submit: "Replace" }, makeToken)
      : action.run(makeToken);

  return (
    <li class="stack">
      <div class="line">
        <span class="grow">Webhook</span>
        <State look={props.isOn ? { tone: "ok", word: "On" } : { tone: "waiting", word: "Off" }} />
        <Show when={props.isOn}>
          <button
            type="button"
            class="button"
            onClick={() =>
              confirmThen({ title: "Revoke the webhook's token?", text, submit: "Revoke" }, revoke)
            }
          >
            Revoke…
          </button>
        </Show>
        <button type="button" class="button" onClick={askForToken}>
          {props.isOn ? "Replace token…" : "Make a token"}
        </button>
      </div>
      <p class="dim">Lets a program on this machine add requests to this project, and nothing else.</p>
      <Show when={token()}>
        {(token) => (
          <>
            <output>Copy the token now. It is not shown again.</output>
            <Copyable>{token()}</Copyable>
            <p class="dim">To send a request:</p>
            <Copyable>{webhookExample(location.origin + WEBHOOK_PATH, token())}</Copyable>
          </>
        )}
      </Show>
      <Problem>{action.error()}</Problem>
    </li>
  );
}

export function Intake() {
  const { param, catalog } = useProject();
  const saved = createFetched(catalog, () => answerOf(settings.$get({ param })));
  const action = createAction();
  const providers = () =>
    (catalog()?.providers ?? [])
      .filter(({ shell }) => !shell)
      .map(({ id, name, available }) => ({
        id,
        label: available ? name : `${name} (not available)`,
        disabled: !available,
      }));
  const choose = (provider: string) =>
    action.run(async () => {
      const json = { provider: provider || null };
      saved.amend(json);
      // Puts the saved one back in sight if this one is refused.
      await answerOf(settings.$put({ param, json })).finally(saved.refresh);
    });

  return (
    <>
      <section class="stack" aria-label="Intake">
        <h2>Intake</h2>
        <Show when={saved.value()}>
          {(current) => (
            <>
              <Select
                label="Who drafts new requests"
                hint="In all your projects. A provider sends each request's text to its model's vendor, as soon as it arrives."
                options={[{ id: "", label: "I do, by hand" }, ...providers()]}
                value={current().provider ?? ""}
                onChange={choose}
              />
              <Problem>{action.error()}</Problem>
              <ul class="rows">
                <Webhook isOn={current().webhook.since !== null} onChange={saved.refresh} />
              </ul>
            </>
          )}
        </Show>
        <Problem>{saved.error()}</Problem>
      </section>
      <Mail />
    </>
  );
}
