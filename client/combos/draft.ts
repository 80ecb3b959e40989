import { batch, createMemo } from "solid-js";
import * as v from "valibot";
import { answerOf } from "../../shared/answer.ts";
import type { Combo } from "../../shared/combo.ts";
import { type ConfigFile, type FileVersion, Scope } from "../../shared/config.ts";
import { type Project, routes } from "../api/project.ts";
import { listen } from "../ui/listen.ts";
import { createStored } from "../ui/stored.ts";
import { showError } from "../ui/toasts.tsx";
import { freeName } from "./edits.ts";
import { formOf, validOf } from "./form.ts";

const Named = v.object({ name: v.string() });
const Draft = v.object({
  // A combo that is being edited need not be valid yet.
  combo: v.custom<Combo>((combo) => v.is(v.object({ ...Named.entries, steps: v.array(Named) }), combo)),
  scope: Scope,
  /** Of its file when the editing began. A combo that was never saved has none. */
  hash: v.optional(v.string()),
});
export type Draft = v.InferOutput<typeof Draft>;

const NEW = "new";
const scopeOf = (file: ConfigFile<Combo>): Scope => (file.scope === "project" ? "project" : "user");
const textOf = (combo: Combo | undefined) => combo && JSON.stringify(formOf(combo).valid);

/**
 * The combo in the builder. Each combo's unsaved changes are kept in this browser under the path of its file,
 * so they outlast a look at another combo, and a reload. One without changes follows its file.
 */
export function createDraft(project: Project) {
  const { param } = project;
  const drafts = createStored(`combo-drafts.${project.id}`, v.record(v.string(), Draft), {});
  const opened = createStored(`combo-open.${project.id}`, v.string(), "");
  listen("storage", ({ key }) => key?.includes("combo-drafts") && drafts.update((all) => all));

  const files = () => project.catalog()?.combos ?? [];
  const others = () => [...files(), ...Object.values(drafts.value()).map(({ combo }) => combo)];
  const key = createMemo(() => {
    const usable = files().filter(({ value }) => value);
    const keys = [...Object.keys(drafts.value()), ...usable.map(({ file }) => file)];
    return keys.includes(opened.value()) ? opened.value() : (keys[0] ?? NEW);
  });
  const file = createMemo(() => files().find(({ file }) => file === key()));
  const saved = createMemo((): Draft | undefined => {
    const found = file();
    return found?.value && { combo: found.value, scope: scopeOf(found), hash: found.hash };
  });
  const savedText = createMemo(() => textOf(file()?.value));
  const value = createMemo(
    (): Draft =>
      drafts.value()[key()] ?? saved() ?? { combo: { name: "New combo", steps: [] }, scope: "user" },
  );
  const form = createMemo(() => formOf(value().combo));

  function keep(at: string, draft: Draft | undefined) {
    try {
      drafts.update(({ [at]: _old, ...rest }) => (draft ? { ...rest, [at]: draft } : rest));
    } catch {
      showError("This browser has no room to keep the changes. Save the combo before you leave.");
    }
  }

  const set = (draft: Draft) =>
    batch(() => {
      const isSame =
        draft.scope === saved()?.scope && JSON.stringify(draft.combo) === JSON.stringify(saved()?.combo);
      opened.set(key());
      keep(key(), isSame ? undefined : draft);
    });

  // What is being typed may differ from the file only in what is tidied away, such as an empty line.
  const isChanged = createMemo(
    () =>
      key() in drafts.value() &&
      (value().scope !== saved()?.scope || !form().valid || JSON.stringify(form().valid) !== savedText()),
  );

  /** Lets it follow its file again, if nothing that counts was changed. */
  function settle() {
    if (key() in drafts.value() && !isChanged()) keep(key(), undefined);
  }
  settle();

  function open(at: string) {
    settle();
    opened.set(at);
  }

  return {
    open,
    key,
    file,
    saved,
    value,
    form,
    set,
    isChanged,
    unsaved: () => Object.entries(drafts.value()).filter(([at]) => at !== key() || isChanged()),
    /** Its file has been written by someone else since the editing began. */
    isOvertaken: () => isChanged() && file() !== undefined && file()?.hash !== value().hash,

    /** Opens it as a combo that has no file yet. */
    add(combo: Combo) {
      const at = `${NEW}-${crypto.randomUUID()}`;
      keep(at, { combo: { ...combo, name: freeName(combo.name, others()) }, scope: "user" });
      open(at);
    },

    async save(onWritten: (file: FileVersion) => void) {
      const [at, draft] = [key(), value()];
      const isOwn = draft.hash !== undefined && file()?.scope !== "built-in";
      const replaces = isOwn ? { file: at, hash: draft.hash ?? "" } : undefined;
      const json = { scope: draft.scope, value: validOf(form()), replaces };
      const written = await answerOf(routes.combos.$put({ param, json }));
      onWritten(written);
      await project.refreshCatalog();
      batch(() => {
        const meanwhile = drafts.value()[at];
        const hasMoved = meanwhile && JSON.stringify(meanwhile) !== JSON.stringify(draft);
        if (key() === at || opened.value() === at) opened.set(written.file);
        keep(at, undefined);
        if (hasMoved) keep(written.file, { ...meanwhile, hash: written.hash });
      });
    },

    async delete() {
      const [at, found] = [key(), file()];
      if (found) await answerOf(routes.combos.$delete({ param, json: { file: at, hash: found.hash } }));
      await project.refreshCatalog();
      keep(at, undefined);
    },
  };
}
