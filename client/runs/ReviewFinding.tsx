import { A } from "@solidjs/router";
import { For, Show } from "solid-js";
import { RIGHTS_WORDS } from "../../shared/action.ts";
import { type JudgedFinding, STANDING_WORDS, type Verification } from "../../shared/agent-review.ts";
import { useProject } from "../api/project.ts";
import { createAction, Problem } from "../ui/action.tsx";
import { drafts } from "../ui/drafts.ts";
import { Listing } from "../ui/Listing.tsx";
import { type Look, State } from "../ui/State.tsx";
import { controlsOf } from "./controls.ts";
import { Fold } from "./Fold.tsx";

export type Place = { file: string; line: number };

/** The file's name stays in sight when its folders do not fit. */
export function PlaceLink(props: { at: Place; href: string }) {
  const cut = () => props.at.file.lastIndexOf("/") + 1;
  return (
    <A class="place" href={props.href} title={`${props.at.file}:${props.at.line}`}>
      <span class="clip">{props.at.file.slice(0, cut())}</span>
      <span class="clip">
        {props.at.file.slice(cut())}:{props.at.line}
      </span>
    </A>
  );
}

export function findingLook({ severity, standing }: JudgedFinding): Look {
  if (severity === "note") return { tone: "waiting", word: "Note" };
  const tone = standing === "dismissed" ? "ended" : standing === "waiting" ? "input" : "error";
  return { tone, word: ["Blocker", STANDING_WORDS[standing]].filter(Boolean).join(", ") };
}

export function ReviewFinding(props: { run: string; finding: JudgedFinding; href: string }) {
  const open = () => props.finding.checks.find(({ need }) => need === "command" || need === "blocker");
  return (
    <article
      class="stack review-finding"
      aria-label={props.finding.title}
      data-standing={props.finding.standing}
    >
      <div class="line wrap">
        <State look={findingLook(props.finding)} />
        <PlaceLink at={props.finding} href={props.href} />
      </div>
      <b class="words">{props.finding.title}</b>
      <p class="words">{props.finding.detail}</p>
      <p class="dim">Found by {props.finding.by.join(", ")}</p>
      <Show when={props.finding.checks.length === 0 && props.finding.reproduction}>
        {(reproduction) => (
          <Fold summary="Its reproduction, not rerun">
            <Listing label="Command" text={reproduction().command} />
          </Fold>
        )}
      </Show>
      <For each={props.finding.checks}>{(check) => <Tried check={check} />}</For>
      <Show when={open()?.id} keyed>
        {(attempt) => <Judge run={props.run} attempt={attempt} command={open()?.rerun?.command} />}
      </Show>
    </article>
  );
}

const Tried = (props: { check: Verification }) => (
  <>
    <Show when={props.check.handoff?.check}>
      {(ran) => (
        <Fold summary={ran().passed ? `Muster reran it: exit code ${ran().exitCode}` : props.check.reason}>
          <Listing
            label="Reproduction"
            text={`$ ${ran().command}\n${props.check.handoff?.tail?.text ?? ""}`}
          />
          <Show when={props.check.rerun?.rights}>
            {(rights) => <p class="dim">{RIGHTS_WORDS[rights()]}.</p>}
          </Show>
        </Fold>
      )}
    </Show>
    <Show when={props.check.handoff?.ruling?.note}>
      {(note) => <p class="words dim">Your note: {note()}</p>}
    </Show>
  </>
);

export const HeldCommand = (props: { command: string }) => (
  <div class="stack held-command">
    <p>
      A model wrote this command. It would run in a copy of the code, but with all your rights, which its step
      did not have.
    </p>
    <Listing label="Command" text={props.command} />
  </div>
);

function Judge(props: { run: string; attempt: string; command?: string }) {
  const action = createAction();
  const controls = controlsOf(useProject(), props.run);
  const draft = `attempt.${props.attempt}`;
  const text = () => drafts.text(draft);
  const rule = (status: "done" | "failed") =>
    controls.rule(props.attempt, { status, note: text().trim() || undefined });
  const Button = (button: { act(): unknown; title: string; children: string }) => (
    <button
      type="button"
      class="button small"
      title={button.title}
      aria-busy={action.isBusy()}
      // The second half of a double click could land on the next blocker's button.
      onClick={async ({ detail }) => detail < 2 && (await action.run(button.act)) && drafts.remove(draft)}
    >
      {button.children}
    </button>
  );
  return (
    <div class="stack judge">
      <Show when={props.command} fallback={<p>No reproduction bears it out. Is it real?</p>}>
        {(command) => <HeldCommand command={command()} />}
      </Show>
      <Problem>{action.error()}</Problem>
      <div class="line wrap">
        <Show when={props.command}>
          <Button act={() => controls.allow(props.attempt)} title="Exactly this command, with your rights">
            Run it
          </Button>
        </Show>
        <Button act={() => rule("done")} title="It is real, and goes to the fixer with your note">
          Confirm
        </Button>
        <Button act={() => rule("failed")} title="It is no blocker, and no fixer sees it">
          Dismiss
        </Button>
        <input
          class="control"
          aria-label="Note"
          placeholder="A note, if you like"
          value={text()}
          onInput={({ currentTarget: { value } }) => drafts.keep(draft, value)}
        />
      </div>
    </div>
  );
}
