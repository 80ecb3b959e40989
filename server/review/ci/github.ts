import { globSync } from "tinyglobby";
import type { ProposedCheck } from "../../../shared/check.ts";
import { isObject } from "../../../shared/collections.ts";
import {
  leniently,
  listOf,
  type Mapping,
  mappingOf,
  readInside,
  textOf,
  textsOf,
  valueAt,
  yamlOf,
} from "./documents.ts";
import { condition, filled } from "./expression.ts";
import { combinationsOf } from "./matrix.ts";
import { checkIn, soundsLikeShipping } from "./script.ts";

const PULL_EVENTS = ["pull_request", "merge_group"];
const MAX_CALL_DEPTH = 3;

type Workflow = {
  top: string;
  file: string;
  document: Mapping;
  inputs: Mapping;
  event: string;
  depth: number;
};

/** The event by which the workflow judges a change, if it does. */
function triggerOf({ on }: Mapping) {
  const events = isObject(on) ? on : Object.fromEntries(textsOf(on).map((event) => [event, null]));
  const event = [...PULL_EVENTS, "push"].find((name) => name in events);
  const filter = mappingOf(event && events[event]);
  const isOnlyTags = "tags" in filter && !("branches" in filter || "branches-ignore" in filter);
  return event && !isOnlyTags ? { event, filter } : undefined;
}

/** In GitHub's patterns `**` crosses folders even inside a name, and `?`, `+` and `[` are as in a regular expression. */
function pathsOf(filter: Mapping) {
  const paths = [
    ...textsOf(filter.paths),
    ...textsOf(filter["paths-ignore"]).map((path) => `!${path}`.replace(/^!!/, "")),
  ];
  const globs = paths.map((path) =>
    path.replace(/(^!?|\/)\*\*(?=[^/])/g, "$1**/*").replace(/(?<=[^/!])\*\*$/, "*"),
  );
  return globs.length === 0 || globs.some((glob) => /[?+[]|[^/!]\*\*/.test(glob)) ? undefined : globs;
}

function variablesOf(env: unknown, contexts: Mapping): Record<string, string> {
  const entries = Object.entries(mappingOf(env));
  return Object.fromEntries(entries.map(([name, value]) => [name, filled(textOf(value) ?? "", contexts)]));
}

/** A condition that cannot be decided counts as met. */
function isSkipped(item: Mapping, contexts: Mapping, event: string) {
  const asAsked = {
    ...contexts,
    github: { event_name: event, ref: "refs/heads/change", ref_type: "branch" },
  };
  const isMet = condition(item.if, asAsked);
  return (isMet !== undefined && !isMet) || condition(item["continue-on-error"], asAsked) === true;
}

function checksOfSteps(
  { document, file, event }: Workflow,
  id: string,
  job: Mapping,
  contexts: Mapping,
): ProposedCheck[] {
  const inherited = { ...variablesOf(document.env, contexts), ...variablesOf(job.env, contexts) };
  return listOf(job.steps)
    .map(mappingOf)
    .flatMap((step) => {
      const own = variablesOf(step.env, { ...contexts, env: inherited });
      const variables = { ...inherited, ...own };
      const inStep = { ...contexts, env: variables };
      const text = (value: unknown) => filled(textOf(value) ?? "", inStep);
      const setting = (key: string) =>
        text(step[key] ?? valueAt(job, "defaults", "run", key) ?? valueAt(document, "defaults", "run", key));
      const name = text(step.name);
      const isOfInterest =
        !soundsLikeShipping(name) && !/^(install|set ?up|show|print|cache|get|download)\b/i.test(name);
      if (!isOfInterest || isSkipped(step, inStep, event) || !/^(bash|sh|$)/.test(setting("shell")))
        return [];
      const folder = setting("working-directory") || undefined;
      const check = checkIn({
        script: text(step.run),
        label: name || id,
        folder,
        variables,
        own: Object.keys(own),
      });
      return check ? { ...check, name: name.includes("${{") ? "" : name, source: `${file}, job ${id}` } : [];
    });
}

function checksOfCalled(caller: Workflow, job: Mapping, contexts: Mapping) {
  const file = /^\.\/(.*)/.exec(textOf(job.uses) ?? "")?.[1];
  if (!file || caller.depth >= MAX_CALL_DEPTH) return [];
  const document = yamlOf(readInside(caller.top, file));
  const declared = Object.entries(mappingOf(valueAt(document, "on", "workflow_call", "inputs")));
  const inputs = declared.map(([name, input]) => {
    const value = valueAt(job.with, name) ?? valueAt(input, "default");
    return [name, typeof value === "string" ? filled(value, contexts) : value];
  });
  return checksOfWorkflow({
    ...caller,
    file,
    document,
    inputs: Object.fromEntries(inputs),
    depth: caller.depth + 1,
  });
}

function checksOfJob(workflow: Workflow, id: string, job: Mapping): ProposedCheck[] {
  if (job.environment || soundsLikeShipping(id)) return [];
  const written = valueAt(job, "strategy", "matrix");
  // A matrix that another job computes is unknown, and so is each command that reads it.
  const isKnown = typeof written !== "string" && typeof valueAt(written, "include") !== "string";
  const variants = (isKnown ? combinationsOf(mappingOf(written)) : [undefined]).map((matrix) => {
    const runsOn = filled(textsOf(job["runs-on"]).join(" "), { matrix, inputs: workflow.inputs });
    const os = /windows/i.test(runsOn) ? "Windows" : /macos/i.test(runsOn) ? "macOS" : "Linux";
    return { matrix, inputs: workflow.inputs, runner: { os }, github: { workspace: "." } };
  });
  const on = (system: string) => variants.filter(({ runner }) => runner.os === system);
  const [here, there] = process.platform === "darwin" ? [on("macOS"), on("Linux")] : [on("Linux"), []];
  const chosen = (here.length > 0 ? here : there).filter(
    (contexts) => !isSkipped(job, contexts, workflow.event),
  );
  if (job.uses)
    return chosen
      .slice(0, workflow.depth > 0 ? 1 : undefined)
      .flatMap((contexts) => checksOfCalled(workflow, job, contexts));
  return chosen.flatMap((contexts) => checksOfSteps(workflow, id, job, contexts));
}

const checksOfWorkflow = (workflow: Workflow) =>
  Object.entries(mappingOf(workflow.document.jobs)).flatMap(([id, job]) =>
    checksOfJob(workflow, id, mappingOf(job)),
  );

/** Folders and paths are from the repository's top. */
export function fromGitHub(top: string, unread: string[]): ProposedCheck[] {
  return globSync(".github/workflows/*.{yml,yaml}", { cwd: top })
    .sort()
    .flatMap((file) =>
      leniently(unread, file, () => {
        const document = yamlOf(readInside(top, file));
        const trigger = triggerOf(document);
        if (!trigger) return [];
        const checks = checksOfWorkflow({ top, file, document, inputs: {}, event: trigger.event, depth: 0 });
        return checks.map((check) => ({ ...check, paths: pathsOf(trigger.filter) }));
      }),
    );
}
