import "./findings.css";
import { A } from "@solidjs/router";
import { createMemo, createSignal, Index, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { type CheckedFinding, MARK_WORDS, type QuoteMark, researchOf, tally } from "../../shared/finding.ts";
import type { Attempt, Run } from "../../shared/run.ts";
import { shortId } from "../../shared/text.ts";
import { webAddress } from "../../shared/web-address.ts";
import { routes, useProject } from "../api/project.ts";
import { ticketChoice } from "../record/pickers.tsx";
import { openPicker } from "../ui/Picker.tsx";
import { State, type Tone } from "../ui/State.tsx";

const TONES: Record<QuoteMark, Tone> = { found: "ok", "not-found": "error", unreachable: "stalled" };

const Finding = (props: { finding: CheckedFinding }) => (
  <li class="finding">
    <State look={{ tone: TONES[props.finding.mark], word: MARK_WORDS[props.finding.mark] }} />
    <div>
      <Show when={props.finding.claim}>
        <p>{props.finding.claim}</p>
      </Show>
      <blockquote>{props.finding.quote}</blockquote>
      <Show when={webAddress(props.finding.url)} fallback={<p class="dim">{props.finding.url}</p>}>
        {(url) => (
          <a href={url().href} target="_blank" rel="noreferrer">
            {url().href}
          </a>
        )}
      </Show>
      <Show when={props.finding.reason}>
        <p class="dim">{props.finding.reason}.</p>
      </Show>
    </div>
  </li>
);

/** Nothing, unless the attempt has checked quotes. */
export function Findings(props: { run: Run; attempt: Attempt }) {
  const project = useProject();
  const research = createMemo(() => researchOf(props.attempt));
  const [attachedTo, setAttachedTo] = createSignal<string>();

  async function attach(ticket: string) {
    const json = { ticket, attempt: props.attempt.id };
    await answerOf(routes.runs[":id"].attach.$post({ param: project.at(props.run.id), json }));
    setAttachedTo(ticket);
  }

  function pickTicket(anchor: Element) {
    const isOwn = ({ id }: { id: string }) => Number(id === props.run.ticket);
    const tickets = project.tickets.all().toSorted((a, b) => isOwn(b) - isOwn(a));
    const choices = tickets.map((ticket) => ticketChoice(ticket, () => attach(ticket.id)));
    openPicker({ title: "Attach to a ticket", anchor, choices });
  }

  return (
    <Show when={research()}>
      {(research) => (
        <section class="stack findings" aria-label="Findings">
          <Show when={research().answer}>
            <div>
              <p class="dim">The agent's answer, which Muster has not checked</p>
              <p class="answer">{research().answer}</p>
            </div>
          </Show>
          <div class="line">
            <h3 class="grow">{tally(research().findings)}</h3>
            <output>
              <Show when={attachedTo()}>
                {(ticket) => <A href={project.href(`board/${ticket()}`)}>Attached to {shortId(ticket())}</A>}
              </Show>
            </output>
            <button type="button" class="button" onClick={(event) => pickTicket(event.currentTarget)}>
              Attach to a ticket
            </button>
          </div>
          <Show when={research().findings.length > 0}>
            <ul class="rows">
              <Index each={research().findings}>{(finding) => <Finding finding={finding()} />}</Index>
            </ul>
          </Show>
        </section>
      )}
    </Show>
  );
}
