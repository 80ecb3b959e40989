import type { ProviderSummary } from "../../shared/provider.ts";
import { useProject } from "../api/project.ts";
import { hasNoModes } from "../launch/ChoiceFields.tsx";
import { type Option, Select } from "../ui/Field.tsx";

type Props = {
  value: string | null;
  onChange(provider: string | null): void;
  offersNone?: boolean;
};

export const describeLimits = (provider: ProviderSummary | undefined) =>
  hasNoModes(provider)
    ? "It works in an empty folder. It has no read-only mode, so it runs as it is."
    : "It works read-only in an empty folder, and can only report.";

/** Who drafts a request. Null is nobody. */
export function ProviderSelect(props: Props) {
  const project = useProject();
  const providers = (): Option<string>[] =>
    (project.catalog()?.providers ?? [])
      .filter(({ id, available, shell }) => !shell && (available || id === props.value))
      .map(({ id, name, available }) => ({
        id,
        label: available ? name : `${name} (not available)`,
        disabled: !available,
      }));
  const none = () => ({
    id: "",
    label: props.offersNone ? "None: I fill in the draft" : "Choose one",
    disabled: !props.offersNone,
  });
  return (
    <Select
      label="Provider"
      hint={
        props.value
          ? describeLimits(project.provider(props.value))
          : props.offersNone
            ? "No model sees the text."
            : undefined
      }
      options={[none(), ...providers()]}
      value={props.value ?? ""}
      onChange={(id) => props.onChange(id || null)}
    />
  );
}
