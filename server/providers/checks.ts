import { asPattern } from "../../shared/text.ts";
import type { Values } from "./variables.ts";

const PLAIN_COMMAND = /^(?!(cd|pushd|export|source|set|\.)\s)[\w@%+=:,./ -]+$/;

/** Some CLIs judge `a && b` by its parts. A part is allowed only where it means the same alone. */
function withParts(command: string) {
  const parts = command.split("&&").map((part) => part.trim());
  return parts.every((part) => PLAIN_COMMAND.test(part)) ? [command, ...parts] : [command];
}

/** The variables that let a provider allow these commands, and nothing that merely starts like one. */
export function checkValues(commands: string[]): Values {
  const allowed = [...new Set(commands.flatMap(withParts))];
  // Each as JSON writes it, from after the opening quote through the closing one.
  const pattern = allowed.map((command) => asPattern(JSON.stringify(command).slice(1))).join("|");
  return { checks: { json: allowed }, "checks.pattern": { json: pattern || '"' } };
}
