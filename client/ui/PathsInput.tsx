import { createEffect, type JSX, splitProps } from "solid-js";
import { isSameJson } from "./settled.ts";
import { splitPaths } from "./split-paths.ts";

type Props = {
  paths: string[] | undefined;
  onPaths(paths: string[] | undefined): void;
} & JSX.InputHTMLAttributes<HTMLInputElement>;

/** Paths in one line, with commas between them. */
export function PathsInput(props: Props) {
  let input!: HTMLInputElement;
  const [own, rest] = splitProps(props, ["paths", "onPaths"]);
  // Writing back what is there would swallow each comma as it is typed.
  createEffect(() => {
    if (!isSameJson(splitPaths(input.value), own.paths ?? [])) input.value = own.paths?.join(", ") ?? "";
  });
  return (
    <input
      ref={input}
      autocomplete="off"
      spellcheck={false}
      {...rest}
      onInput={() => {
        const paths = splitPaths(input.value);
        own.onPaths(paths.length > 0 ? paths : undefined);
      }}
    />
  );
}
