import { createEffect, createMemo, createUniqueId, Index, type JSX, Show } from "solid-js";

type Common<Value> = {
  label: string;
  hint?: string;
  value: Value;
  onChange(value: Value): void;
  autofocus?: boolean;
  disabled?: boolean;
};

function Field(props: { label: string; hint?: string; children(id: string): JSX.Element }) {
  const id = createUniqueId();
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      {props.children(id)}
      <Show when={props.hint}>
        <small>{props.hint}</small>
      </Show>
    </div>
  );
}

type TextProps = Common<string> & { placeholder?: string; required?: boolean };

export const TextField = (props: TextProps & { suggestions?: string[]; isSecret?: boolean }) => (
  <Field label={props.label} hint={props.hint}>
    {(id) => (
      <>
        <input
          id={id}
          class="control"
          type={props.isSecret ? "password" : "text"}
          autocomplete="off"
          list={props.suggestions?.length ? `${id}-list` : undefined}
          value={props.value}
          placeholder={props.placeholder}
          required={props.required}
          disabled={props.disabled}
          autofocus={props.autofocus}
          onFocus={(event) => props.autofocus && event.currentTarget.select()}
          onInput={(event) => props.onChange(event.currentTarget.value)}
        />
        <datalist id={`${id}-list`}>
          <Index each={props.suggestions}>{(suggestion) => <option value={suggestion()} />}</Index>
        </datalist>
      </>
    )}
  </Field>
);

type NumberProps = Pick<Common<number | undefined>, "value" | "onChange"> & {
  placeholder?: string;
  /** What an empty field stands for. */
  unset?: number;
};

export function NumberInput(
  props: NumberProps & { id?: string; "aria-label"?: string; onKeyDown?(event: KeyboardEvent): void },
) {
  let input!: HTMLInputElement;
  const typed = () => (input.value === "" ? props.unset : input.valueAsNumber);
  // Writing back what is there would turn "1.0" into "1" on the way to "1.05".
  createEffect(() => {
    if (props.value !== typed()) input.value = String(props.value ?? "");
  });
  return (
    <input
      ref={input}
      id={props.id}
      class="control"
      type="number"
      min="0"
      step="any"
      aria-label={props["aria-label"]}
      placeholder={props.placeholder}
      onInput={() => props.onChange(typed())}
      onKeyDown={(event) => props.onKeyDown?.(event)}
    />
  );
}

export const NumberField = (props: Common<number | undefined> & NumberProps) => (
  <Field label={props.label} hint={props.hint}>
    {(id) => <NumberInput {...props} id={id} />}
  </Field>
);

/** Shift+Enter stays a new line, and an Enter that something else has used is left alone. */
function takeEnter(event: KeyboardEvent, act: () => void) {
  const isPlain =
    event.key === "Enter" && !(event.shiftKey || event.altKey || event.ctrlKey || event.metaKey);
  if (!isPlain || event.isComposing || event.defaultPrevented) return;
  event.preventDefault();
  if (!event.repeat) act();
}

export const TextArea = (
  props: TextProps & {
    rows?: number;
    ref?(area: HTMLTextAreaElement): void;
    onEnter?(): void;
    children?: JSX.Element;
  },
) => (
  <Field label={props.label} hint={props.hint}>
    {(id) => (
      <>
        <textarea
          ref={(area) => props.ref?.(area)}
          onKeyDown={(event) => props.onEnter && takeEnter(event, props.onEnter)}
          id={id}
          class="control"
          rows={props.rows ?? 5}
          value={props.value}
          placeholder={props.placeholder}
          required={props.required}
          autofocus={props.autofocus}
          onInput={(event) => props.onChange(event.currentTarget.value)}
        />
        {props.children}
      </>
    )}
  </Field>
);

export type Option<Value> = { id: Value; label: string; disabled?: boolean };

export function Select<Value extends string>(props: Common<Value> & { options: Option<Value>[] }) {
  // A value that is not on offer stays in sight, so that another never seems to be chosen.
  // A memo, since reading a prop in a handler can leave a computation that outlives the field.
  const options = createMemo((): Option<Value>[] =>
    props.options.some(({ id }) => id === props.value)
      ? props.options
      : [
          { id: props.value, label: props.value && `${props.value} (not found)`, disabled: true },
          ...props.options,
        ],
  );
  return (
    <Field label={props.label} hint={props.hint}>
      {(id) => (
        <select
          id={id}
          class="control"
          disabled={props.disabled}
          autofocus={props.autofocus}
          onChange={(event) =>
            props.onChange(options()[event.currentTarget.selectedIndex]?.id ?? props.value)
          }
        >
          <Index each={options()}>
            {(option) => (
              <option value={option().id} selected={option().id === props.value} disabled={option().disabled}>
                {option().label}
              </option>
            )}
          </Index>
        </select>
      )}
    </Field>
  );
}

export const Checkbox = (props: Omit<Common<boolean>, "label"> & { children: JSX.Element }) => (
  <label class="line">
    <input
      type="checkbox"
      checked={props.value}
      disabled={props.disabled}
      onChange={(event) => props.onChange(event.currentTarget.checked)}
    />
    {props.children}
  </label>
);
