import { A } from "@solidjs/router";
import ChevronRight from "lucide-solid/icons/chevron-right";
import { Show } from "solid-js";
import type { StandingVerdict } from "../../shared/check-run.ts";
import type { Tail } from "../../shared/handoff.ts";
import { named, shortSha } from "../../shared/text.ts";
import type { Code } from "../../shared/work.ts";
import { useProject } from "../api/project.ts";
import { Age } from "../ui/Age.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { Listing } from "../ui/Listing.tsx";
import { State } from "../ui/State.tsx";
import { tilePath } from "../wall/tile-path.ts";
import { isStale, type VerdictLine, wordOf } from "./verdict-lines.ts";

function showOutput({ by, summary, evidence }: StandingVerdict, { label, text }: Tail) {
  openDialog((close) => (
    <Dialog title={`Output of ${by}`} class="verdict-output" onClose={close}>
      <p class="dim">
        {summary}. The output is {label}
        {label === "complete" ? "." : "; the terminal has more."}
      </p>
      <Listing label="Command" text={`$ ${evidence.command}`} />
      <Listing label="Output" text={text || "It printed nothing."} fromEnd />
    </Dialog>
  ));
}

/** What a verdict looked at. A part that has moved since is struck through. */
function Judged(props: { verdict: StandingVerdict; now: Code }) {
  const Hash = (own: { part: keyof Code; label: string }) => (
    <span title={props.verdict[own.part]}>
      {own.label}{" "}
      <code classList={{ moved: props.verdict[own.part] !== props.now[own.part] }}>
        {shortSha(props.verdict[own.part])}
      </code>
    </span>
  );
  return (
    <p class="judged dim">
      <Hash part="base" label="base" /> <Hash part="head" label="head" /> <Hash part="tree" label="files" />
    </p>
  );
}

export function VerdictRow(props: { line: VerdictLine; now: Code; onRun?: () => void }) {
  const project = useProject();
  const evidence = () => props.line.verdict?.evidence;
  const command = () => (props.line.verdict ? evidence() : props.line.check);
  const agent = () => project.agents.get(props.line.agent ?? evidence()?.agent);
  const stale = () => isStale(props.line) && props.line.verdict;
  return (
    <li>
      <details
        class="verdict"
        open={props.line.look.tone === "error" && props.line.verdict?.kind !== "reviewer"}
      >
        <summary>
          <ChevronRight size={14} />
          <span class="clip" title={props.line.name}>
            {props.line.name}
          </span>
          <State look={props.line.look} />
          <Show when={stale()}>
            {(verdict) => (
              <small class="dim">
                {wordOf(verdict())}, but {verdict().whyStale}.
              </small>
            )}
          </Show>
        </summary>
        <div class="stack">
          <Show when={command()?.command}>
            {(text) => (
              <p class="verdict-words">
                <code>{text()}</code>
                <Show when={command()?.folder}>{(folder) => <span class="dim"> in {folder()}</span>}</Show>
              </p>
            )}
          </Show>
          <Show when={Boolean(props.line.check?.paths?.length) && props.line.check?.paths}>
            {(paths) => <p class="dim">For changes to {named(paths(), 5)}</p>}
          </Show>
          <Show when={props.line.verdict}>
            {(verdict) => (
              <>
                <p class="verdict-words">
                  {verdict().summary || wordOf(verdict())} <span class="dim">·</span>{" "}
                  <Age at={verdict().at} />
                </p>
                <Judged verdict={verdict()} now={props.now} />
              </>
            )}
          </Show>
          <div class="line ways">
            <Show when={evidence()?.tail}>
              {(tail) => (
                <button
                  type="button"
                  class="button small"
                  onClick={() => props.line.verdict && showOutput(props.line.verdict, tail())}
                >
                  Output
                </button>
              )}
            </Show>
            <Show when={agent()}>
              {(agent) => (
                <A class="button small" href={project.href(tilePath(agent().id))}>
                  Terminal
                </A>
              )}
            </Show>
            <Show when={evidence()?.run}>
              {(run) => (
                <A class="button small" href={project.href(`runs/${run()}`)}>
                  Open the run
                </A>
              )}
            </Show>
            <Show when={props.onRun}>
              <button type="button" class="button small" onClick={() => props.onRun?.()}>
                Run only this
              </button>
            </Show>
          </div>
        </div>
      </details>
    </li>
  );
}
