import { For, Show } from "solid-js";
import { createStore } from "solid-js/store";
import { answerOf } from "../../shared/answer.ts";
import { FORGE_NAMES, ForgeKind, type ListedForge } from "../../shared/forge.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { Problem } from "../ui/action.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { confirmThen, openDialog } from "../ui/dialogs.tsx";
import { Select, TextField } from "../ui/Field.tsx";
import { type Look, State } from "../ui/State.tsx";

const SCOPES: Record<ForgeKind, string> = { github: "the scope repo", gitlab: "the scope api" };
const USUAL_APIS: Record<ForgeKind, string> = { github: "/api/v3", gitlab: "/api/v4" };

function lookOf({ login }: ListedForge): Look {
  if (!login) return { tone: "waiting", word: "Not logged in" };
  return { tone: "ok", word: login === "saved" ? "Saved token" : `Logged in through ${login}` };
}

function LoginDialog(props: { forge?: ListedForge; onDone(): void; onClose(): void }) {
  const { param } = useProject();
  const { url = "", kind = "gitlab", api = "", sshHost = "" } = props.forge ?? {};
  const [form, setForm] = createStore({ url, kind, api, sshHost, token: "" });

  async function logIn() {
    const [api, sshHost, token] = [form.api, form.sshHost, form.token].map(
      (text) => text.trim() || undefined,
    );
    await answerOf(routes.forge.logins.$post({ param, json: { ...form, api, sshHost, token } }));
    props.onDone();
  }

  return (
    <Dialog
      title={url ? `Log in to ${new URL(url).host}` : "Add a forge"}
      submit="Log in"
      onSubmit={logIn}
      onClose={props.onClose}
    >
      <Show when={!url}>
        <div class="fields">
          <TextField
            label="Address"
            placeholder="https://git.example.com"
            value={form.url}
            onChange={(url) => setForm({ url })}
            required
            autofocus
          />
          <Select
            label="Kind"
            options={ForgeKind.options.map((id) => ({ id, label: FORGE_NAMES[id] }))}
            value={form.kind}
            onChange={(kind) => setForm({ kind })}
          />
        </div>
      </Show>
      <TextField
        label="Token"
        hint={`It needs ${SCOPES[form.kind]}, and is kept on this machine. Leave it empty to use the login that you have.`}
        value={form.token}
        onChange={(token) => setForm({ token })}
        isSecret
        autofocus={Boolean(url)}
      />
      <div class="fields">
        <TextField
          label="API address"
          placeholder={`The address, then ${USUAL_APIS[form.kind]}`}
          value={form.api}
          onChange={(api) => setForm({ api })}
        />
        <TextField
          label="SSH host"
          placeholder="As in the address"
          value={form.sshHost}
          onChange={(sshHost) => setForm({ sshHost })}
        />
      </div>
    </Dialog>
  );
}

export function Forges() {
  const { param } = useProject();
  const forges = createFetched(
    () => param.project,
    () => answerOf(routes.forge.logins.$get({ param })),
  );
  const logIn = (forge?: ListedForge) =>
    openDialog((close) => <LoginDialog forge={forge} onDone={forges.refresh} onClose={close} />);
  const forget = ({ url }: ListedForge) =>
    confirmThen(
      {
        title: `Forget ${new URL(url).host}?`,
        text: "Its token is deleted here. It stays valid until you revoke it there.",
        submit: "Forget",
      },
      () => answerOf(routes.forge.logins.$delete({ param, json: { url } })).then(forges.refresh),
    );

  return (
    <section class="stack" aria-label="Forges">
      <div class="line">
        <h2 class="grow">Forges</h2>
        <button type="button" class="button" onClick={() => logIn()}>
          Add a forge…
        </button>
      </div>
      <p class="dim">
        GitHub and GitLab, for pull requests and issues. A login with <code>gh</code> or <code>glab</code>{" "}
        needs no token here.
      </p>
      <Show when={forges.value()}>
        <ul class="rows">
          <For each={forges.value()}>
            {(forge) => (
              <li class="line">
                <span class="clip">{forge.url.replace(/^https:\/\//, "")}</span>
                <span class="grow dim">{FORGE_NAMES[forge.kind]}</span>
                <State look={lookOf(forge)} />
                <Show when={forge.isSaved}>
                  <button type="button" class="button" onClick={() => forget(forge)}>
                    Forget…
                  </button>
                </Show>
                <button type="button" class="button" onClick={() => logIn(forge)}>
                  {forge.login ? "Change…" : "Log in…"}
                </button>
              </li>
            )}
          </For>
        </ul>
      </Show>
      <Problem>{forges.error()}</Problem>
    </section>
  );
}
