import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ProposedCheck } from "../../../shared/check.ts";
import { isObject } from "../../../shared/collections.ts";
import { leniently, listOf, type Mapping, mappingOf, textOf, textsOf, valueAt } from "./documents.ts";
import { readPipeline, resolved } from "./gitlab-config.ts";
import { productOf } from "./matrix.ts";
import { checkIn, soundsLikeShipping } from "./script.ts";

const FILE = ".gitlab-ci.yml";
const NOT_JOBS = ["default", "stages", "variables", "workflow", "image", "services", "cache", "pages"];
const OTHER_PIPELINES = /\$CI_COMMIT_TAG(?! *(== *null|!~))|== *["'](schedule|web|api|trigger|pipeline)["']/;
const OTHER_REFS = ["tags", "schedules", "web", "api", "triggers", "pipelines"];

const isOptional = ({ when, allow_failure }: Mapping) =>
  when === "manual" || when === "never" || when === "on_failure" || allow_failure === true;

function isForChanges(rule: Mapping) {
  const ways = (textOf(rule.if) ?? "").split("||");
  return !isOptional(rule) && !ways.every((way) => OTHER_PIPELINES.test(way));
}

const changesOf = (changes: unknown) => textsOf(valueAt(changes, "paths") ?? changes);

/** For each way in which a change starts the job, the paths that it must touch. None means any. */
function waysIn(job: Mapping): string[][] {
  if (!job.rules) {
    const refs = textsOf(valueAt(job.only, "refs") ?? job.only);
    const isElsewhere = refs.length > 0 && refs.every((ref) => OTHER_REFS.includes(ref));
    return isElsewhere ? [] : [changesOf(valueAt(job.only, "changes"))];
  }
  const rules = listOf(job.rules).map(mappingOf).filter(isForChanges);
  // Beside a rule for merge requests, one for the default branch says what runs after the merge.
  const beforeMerge = rules.filter(
    (rule) => !/^[^|]*== *\$CI_DEFAULT_BRANCH[^|]*$/.test(textOf(rule.if) ?? ""),
  );
  return (beforeMerge.length > 0 ? beforeMerge : rules).map(({ changes }) => changesOf(changes));
}

function variablesOf(variables: unknown): Record<string, string> {
  const entries = Object.entries(mappingOf(variables));
  return Object.fromEntries(
    entries.map(([name, value]) => [name, textOf(valueAt(value, "value") ?? value) ?? ""]),
  );
}

/** Plain words are put in, so that they can name a folder or a path. The rest is left to the shell. */
const withValues = (text: string, variables: Record<string, string>) =>
  text.replace(/\$(?:\{(\w+)\}|(\w+))/g, (written, braced?: string, bare?: string) => {
    const value = textOf(valueAt(variables, braced ?? bare ?? ""));
    return value !== undefined && /^[\w./@:=-]+$/.test(value) ? value : written;
  });

function checksOfJob(pipeline: Mapping, name: string, source: string): ProposedCheck[] {
  const job = resolved(pipeline, name);
  const [ways, stage] = [waysIn(job), textOf(job.stage) ?? ""];
  if (!job.script || job.environment || job.release || job.pages || isOptional(job) || ways.length === 0)
    return [];
  if (soundsLikeShipping(`${name} ${stage}`)) return [];
  const before = job.before_script ?? resolved(pipeline, "default").before_script ?? pipeline.before_script;
  // The rest of it readies a machine. Where it goes, though, is where the script runs.
  const moves = textsOf(before)
    .flatMap((entry) => entry.split(/\n|&&/))
    .filter((line) => /^\s*cd /.test(line));
  const matrix = listOf(valueAt(job, "parallel", "matrix")).flatMap((axes) => productOf(mappingOf(axes)));
  return (matrix.length > 0 ? matrix : [{}]).flatMap((values) => {
    const own = { ...variablesOf(job.variables), ...variablesOf(values) };
    const variables = { CI_PROJECT_DIR: ".", ...variablesOf(pipeline.variables), ...own };
    const written = [...moves, ...textsOf(job.script)].join("\n");
    const unused = Object.keys(own).filter(
      (key) => !written.includes(key) && !/^(GIT|DOCKER|FF|KUBERNETES)_/.test(key),
    );
    const check = checkIn({
      script: withValues(written, variables),
      label: `${name} ${stage}`,
      variables,
      own: unused,
    });
    const paths = ways.flat().map((path) => withValues(path, variables));
    const isFiltered = ways.every((way) => way.length > 0) && !paths.some((path) => /[$[]/.test(path));
    const variant = textsOf(Object.values(values)).join(", ");
    return check
      ? {
          ...check,
          name: variant ? `${name} (${variant})` : name,
          paths: isFiltered ? [...new Set(paths)] : undefined,
          source,
        }
      : [];
  });
}

/** Folders and paths are from the repository's top. */
export function fromGitLab(top: string, unread: string[]): ProposedCheck[] {
  if (!existsSync(join(top, FILE))) return [];
  const { pipeline, fileOf } = readPipeline(top, FILE, unread);
  return Object.keys(pipeline)
    .filter((name) => !name.startsWith(".") && !NOT_JOBS.includes(name) && isObject(pipeline[name]))
    .flatMap((name) => {
      const file = fileOf.get(name) ?? FILE;
      return leniently(unread, file, () => checksOfJob(pipeline, name, `${file}, job ${name}`));
    });
}
