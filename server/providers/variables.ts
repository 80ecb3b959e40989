import { isObject } from "../../shared/collections.ts";
import { parseJson } from "../../shared/json.ts";
import { type Provider, VARIABLE, type Variables } from "../../shared/provider.ts";
import type { Environment } from "./environment.ts";

/** A `json` value is written as JSON in text, and is itself inside JSON. */
export type Values = Record<string, string | { json: unknown }>;

function textOf(name: string, env: Environment, values: Values) {
  const value = (name.startsWith("env.") ? env[name.slice(4)] : values[name]) ?? "";
  return typeof value === "string" ? value : JSON.stringify(value.json);
}

/** One pass, so that a value that looks like a variable stays as it is. */
export const fillIn = (word: string, env: Environment, values: Values = {}) =>
  word.replace(VARIABLE, (_match, name: string) => textOf(name, env, values));

export const isFilled = (word: string, env: Environment, values: Values = {}) =>
  [...word.matchAll(VARIABLE)].every(([, name = ""]) => textOf(name, env, values) !== "");

/** The first whose variables are all set, filled in. */
export function firstFilled(words: string[], env: Environment) {
  const word = words.find((candidate) => isFilled(candidate, env));
  return word && fillIn(word, env);
}

/** Fills in every string. A variable that holds a list is spread into the list around it. */
export function fillInJson(json: unknown, env: Environment, values: Values): unknown {
  const fill = (inner: unknown) => fillInJson(inner, env, values);
  if (Array.isArray(json)) return json.flatMap((item) => (Array.isArray(item) ? [fill(item)] : fill(item)));
  if (isObject(json)) return Object.fromEntries(Object.entries(json).map(([key, item]) => [key, fill(item)]));
  if (typeof json !== "string") return json;
  const whole = values[/^\{\{([\w.]+)\}\}$/.exec(json)?.[1] ?? ""];
  return typeof whole === "object" ? whole.json : fillIn(json, env, values);
}

/** Objects are merged and lists joined; otherwise `added` wins. */
export function mergeJson(own: unknown, added: unknown): unknown {
  if (Array.isArray(own) && Array.isArray(added)) return [...own, ...added];
  if (!isObject(own) || !isObject(added)) return added;
  const merged = Object.entries(added).map(([key, value]) => [key, mergeJson(own[key], value)]);
  return { ...own, ...Object.fromEntries(merged) };
}

/** `env` with those of a provider's variables that need no agent: the ones that choose an account or a proxy. */
export function accountEnvironment(provider: Provider, env: Environment) {
  const general = Object.entries(provider.env).filter(
    ([, value]) => typeof value === "string" && !/\{\{(?!env\.)/.test(value),
  );
  return withVariables(env, Object.fromEntries(general));
}

/** `env` with a provider's or a mode's variables set. */
export function withVariables(env: Environment, variables: Variables = {}, values: Values = {}): Environment {
  const set = Object.entries(variables).map(([name, value]) => {
    if (typeof value === "string") return [name, fillIn(value, env, values)];
    const own = parseJson(env[name] || "{}", `The variable ${name}`);
    return [name, JSON.stringify(mergeJson(own, fillInJson(value, env, values)))];
  });
  return { ...env, ...Object.fromEntries(set) };
}
