import { createSignal } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import type { ConfigChange, ProjectConfigFile } from "../../shared/settings.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { createAction } from "../ui/action.tsx";
import { isSameJson } from "../ui/settled.ts";

type Editable<Source, Value> = {
  source(): Source | undefined;
  read(source: Source): Value;
  /** Also brings `source` up to date. `began` is the source as it was when the edit began. */
  write(value: Value, began: Source): Promise<void>;
};

/** A setting that follows its source until it is edited, and then waits to be saved or discarded. */
export function createEdit<Source, Value>({ source, read, write }: Editable<Source, Value>) {
  const [edit, setEdit] = createSignal<{ value: Value; began: Source }>();
  const [written, setWritten] = createSignal<Value>();
  const action = createAction();

  function unedited() {
    const began = source();
    return began && { value: read(began), began };
  }
  const shown = () => edit() ?? unedited();

  async function save() {
    const [sent, edited] = [shown(), edit()];
    if (!sent) return;
    await write(sent.value, sent.began);
    setWritten(() => unedited()?.value);
    // What was typed meanwhile stays, as an edit of what has just been saved.
    setEdit((now) => (now && now !== edited ? { ...now, began: source() ?? now.began } : undefined));
  }

  return {
    value: () => shown()?.value,
    isEdited: () => edit() !== undefined,
    isSaved: () => !edit() && written() !== undefined && isSameJson(written(), unedited()?.value),
    error: action.error,
    save: () => action.run(save),
    change(value: Value) {
      const before = shown();
      setEdit(before && { ...before, value });
    },
    discard() {
      setEdit(undefined);
      action.forgetError();
    },
  };
}

/** An edit of one part of `.muster/config.json`, which never overwrites a change that was made to that part since. */
export function createConfigEdit<Part>(
  read: (file: ProjectConfigFile) => Part,
  changeOf: (part: Part) => Omit<ConfigChange, "hash">,
) {
  const { param, catalog } = useProject();
  const ask = () => answerOf(routes.config.$get({ param }));
  const file = createFetched(catalog, ask);
  const source = (): ProjectConfigFile | undefined => (file.value()?.error ? undefined : file.value());

  async function write(part: Part, began: ProjectConfigFile) {
    const change = changeOf(part);
    const now = await ask();
    // Saving another part of Settings changes the file too, and that is no conflict.
    const { hash } = now.isTrusted && isSameJson(read(began), read(now)) ? now : began;
    file.amend(await answerOf(routes.config.$put({ param, json: { ...change, hash } })));
  }

  return {
    ...createEdit({ source, read, write }),
    file: source,
    fileError: () => file.error() ?? file.value()?.error,
  };
}
