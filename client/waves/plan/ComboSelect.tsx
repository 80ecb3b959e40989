import { entryNamed } from "../../../shared/saved-name.ts";
import { useProject } from "../../api/project.ts";
import { Select } from "../../ui/Field.tsx";

export const NO_COMBO = "Worker, then verify";

/** `unset` names the choice of none. */
export function ComboSelect(props: {
  value: string | undefined;
  unset: string;
  onChange(combo: string | undefined): void;
}) {
  const project = useProject();
  const combos = () => project.catalog()?.combos ?? [];
  // A plan file may name a combo by its file.
  const chosen = () =>
    entryNamed(combos(), props.value ?? "") ??
    combos().find(({ file }) => file.endsWith(`/${props.value}.json`));
  return (
    <Select
      label="Combo"
      hint={chosen()?.value?.description}
      options={[{ id: "", label: props.unset }, ...combos().map(({ name }) => ({ id: name, label: name }))]}
      value={chosen()?.name ?? props.value ?? ""}
      onChange={(combo) => props.onChange(combo || undefined)}
    />
  );
}
