import "./where.css";
import ChevronDown from "lucide-solid/icons/chevron-down";
import GitBranch from "lucide-solid/icons/git-branch";
import { createUniqueId, Show } from "solid-js";
import { headline } from "../../shared/text.ts";
import { useProject } from "../api/project.ts";
import { Problem } from "../ui/action.tsx";
import { Select, TextField } from "../ui/Field.tsx";
import { type Choice, openPicker } from "../ui/Picker.tsx";
import { Mark } from "../ui/State.tsx";
import type { Kind, WhereChoice } from "./where.ts";

const KINDS: { id: Kind; label: string }[] = [
  { id: "worktree", label: "A new worktree" },
  { id: "checkout", label: "The checkout" },
  { id: "existing", label: "Existing work" },
];

function PickedField(props: { label: string; value?: string; pick(anchor: Element): void }) {
  const id = createUniqueId();
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      <button
        type="button"
        id={id}
        class="control line picked"
        aria-haspopup="listbox"
        aria-describedby={`${id}-value`}
        title={props.value}
        onClick={(event) => props.pick(event.currentTarget)}
      >
        <GitBranch />
        <span id={`${id}-value`} class="grow clip" classList={{ dim: !props.value }}>
          {props.value ?? "Choose…"}
        </span>
        <ChevronDown />
      </button>
    </div>
  );
}

export function WhereFields(props: { of: WhereChoice }) {
  const project = useProject();
  const where = props.of;
  const points = where.points.value;
  const base = () => where.base() ?? points()?.base;

  function pickBase(anchor: Element) {
    const choice = (label: string, hint?: string): Choice => ({
      label,
      hint,
      isChosen: label === base(),
      act: () => where.setBase(label),
    });
    const choices = (points()?.branches ?? []).map(({ name, isRemote }) =>
      choice(name, isRemote ? "on origin" : undefined),
    );
    openPicker({
      title: "Base branch",
      anchor,
      choices,
      create: (name) => choice(name, "fetch from origin"),
    });
  }

  function pickWork(anchor: Element) {
    const { branches = [], trees = [] } = points() ?? {};
    const choice = (label: string, hint?: string): Choice => ({
      label,
      hint,
      isChosen: label === where.on(),
      act: () => where.setOn(label),
    });
    const names = new Map(
      project.agents
        .all()
        .map((agent) => [
          agent.purpose ? undefined : agent.branch,
          project.tickets.get(agent.ticket)?.title ?? agent.name,
        ]),
    );
    const worktrees = trees.filter(({ isCheckout }) => !isCheckout);
    const choices = [
      ...worktrees.map(({ top, branch }) =>
        choice(branch ?? top, headline((branch && names.get(branch)) || "worktree", 28)),
      ),
      ...branches
        .filter(({ name }) => !trees.some(({ branch }) => branch === name))
        .map(({ name, isRemote }) => choice(name, isRemote ? "on origin" : undefined)),
    ];
    openPicker({
      title: "Branch, worktree, or a pull request's #number",
      anchor,
      choices,
      create: (name) => choice(name, "as typed"),
    });
  }

  function outcome() {
    const { lacks, setup } = points() ?? {};
    if (lacks) return `Without worktrees, agents share this folder. ${lacks}`;
    if (where.kind() === "checkout") return "It works on your own files, as they are now.";
    if (where.kind() === "existing" && where.on() && where.on() === where.ticketsBranch())
      return "It goes on in the worktree that this ticket already has.";
    if (where.kind() === "existing") return "A branch that is not checked out gets a worktree.";
    return `It gets a branch and ports of its own, from the latest ${base() ?? "commit"}${setup ? `, and waits for “${headline(setup, 40)}”` : ""}.`;
  }

  return (
    <div class="where stack">
      <div class="fields">
        <Select
          label="Works in"
          options={KINDS.map((kind) => ({
            ...kind,
            disabled: Boolean(points()?.lacks) && kind.id !== "checkout",
          }))}
          value={where.kind()}
          onChange={where.choose}
        />
        <Show when={where.kind() === "worktree"}>
          <PickedField label="Base" value={base()} pick={pickBase} />
        </Show>
        <Show when={where.kind() === "existing"}>
          <PickedField label="Branch or pull request" value={where.on()} pick={pickWork} />
        </Show>
        <TextField
          label="Subfolder"
          placeholder="None"
          suggestions={points()?.folders}
          value={where.folder()}
          onChange={where.setFolder}
        />
      </div>
      <small class="dim">{outcome()}</small>
      <Show when={where.kind() !== "checkout" && points()?.warning}>
        {(warning) => (
          <small class="line" role="status">
            <Mark tone="input" />
            <span>{warning()}</span>
          </small>
        )}
      </Show>
      <Problem>{where.points.error()}</Problem>
    </div>
  );
}
