import { toJsonSchema } from "@valibot/to-json-schema";
import { TOOLS } from "./tools.ts";

// Limits, and checks that JSON Schema cannot express, still hold when the tool is called.
const LEFT_OUT = ["$schema", "minLength", "maxLength", "maxItems", "additionalProperties"];

// A tool without the hint counts as destructive, so a CLI asks before each call and bars it from plan mode.
const READS = /^(list|get|read)_/;

const withoutNoise = (key: string, value: unknown) =>
  LEFT_OUT.includes(key) || (key === "required" && String(value) === "") ? undefined : value;

export const listTools = () =>
  Object.entries(TOOLS).map(([name, { description, input }]) => {
    const schema = toJsonSchema(input, { errorMode: "ignore", typeMode: "input" });
    const inputSchema = JSON.parse(JSON.stringify(schema, withoutNoise));
    return {
      name,
      description,
      inputSchema,
      ...(READS.test(name) && { annotations: { readOnlyHint: true } }),
    };
  });
