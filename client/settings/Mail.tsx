import { Show } from "solid-js";
import { createStore } from "solid-js/store";
import { answerOf } from "../../shared/answer.ts";
import { type ShownAccount, SUBMISSION_PORT } from "../../shared/mail.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { Problem } from "../ui/action.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { confirmThen, openDialog } from "../ui/dialogs.tsx";
import { TextField } from "../ui/Field.tsx";

export function MailDialog(props: { account?: ShownAccount | null; onDone(): void; onClose(): void }) {
  const { param } = useProject();
  const { host = "", port = SUBMISSION_PORT, from = "", user = "" } = props.account ?? {};
  const [form, setForm] = createStore({ host, port: String(port), from, user, password: "" });
  const keepsPassword = () =>
    user !== "" && form.user === user && form.host === host && Number(form.port) === port;

  async function save() {
    const login = { user: form.user.trim() || undefined, password: form.password || undefined };
    await answerOf(
      routes.requests.mail.$put({ param, json: { ...form, ...login, port: Number(form.port) } }),
    );
    props.onDone();
  }

  return (
    <Dialog title="Mail server" submit="Check and save" onSubmit={save} onClose={props.onClose}>
      <div class="fields">
        <TextField
          label="Host"
          placeholder="smtp.example.com"
          value={form.host}
          onChange={(host) => setForm({ host })}
          required
          autofocus
        />
        <TextField label="Port" value={form.port} onChange={(port) => setForm({ port })} required />
      </div>
      <TextField
        label="Sender"
        placeholder="you@example.com"
        hint="Answers go to this address."
        value={form.from}
        onChange={(from) => setForm({ from })}
        required
      />
      <div class="fields">
        <TextField label="User" placeholder="None" value={form.user} onChange={(user) => setForm({ user })} />
        <TextField
          label="Password"
          placeholder={keepsPassword() ? "Unchanged" : undefined}
          value={form.password}
          onChange={(password) => setForm({ password })}
          isSecret
        />
      </div>
      <p class="dim">
        The password is kept on this machine. Any other machine is reached only over verified TLS.
      </p>
    </Dialog>
  );
}

export function Mail() {
  const { param } = useProject();
  const mail = createFetched(
    () => param.project,
    () => answerOf(routes.requests.mail.$get({ param })),
  );
  const account = () => mail.value()?.account;
  const setUp = () =>
    openDialog((close) => <MailDialog account={account()} onDone={mail.refresh} onClose={close} />);
  const forget = ({ host }: ShownAccount) =>
    confirmThen(
      {
        title: `Forget ${host}?`,
        text: "Its password is deleted here. Questions can still be copied and sent by hand.",
        submit: "Forget",
      },
      () => answerOf(routes.requests.mail.$delete({ param })).then(mail.refresh),
    );

  return (
    <section class="stack" aria-label="Mail">
      <div class="line">
        <h2 class="grow">Mail</h2>
        <Show when={!account()}>
          <button type="button" class="button" onClick={setUp}>
            Add a mail server…
          </button>
        </Show>
      </div>
      <p class="dim">
        The SMTP server that sends your questions to a requester. Without one, you copy them and send them
        yourself.
      </p>
      <Show when={account()}>
        {(saved) => (
          <ul class="rows">
            <li class="line">
              <span class="clip">{saved().from}</span>
              <span class="grow clip dim">
                {saved().host}:{saved().port}
              </span>
              <button type="button" class="button" onClick={() => forget(saved())}>
                Forget…
              </button>
              <button type="button" class="button" onClick={setUp}>
                Change…
              </button>
            </li>
          </ul>
        )}
      </Show>
      <Problem>{mail.error()}</Problem>
    </section>
  );
}
