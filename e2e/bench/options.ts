import { Command, InvalidArgumentError } from "commander";

export function pick(names: string[]) {
  return (list: string) => {
    const words = list.split(",");
    const matches = (name: string, word: string) => name === word || name.split("-").includes(word);
    const unknown = words.find((word) => !names.some((name) => matches(name, word)));
    if (unknown !== undefined) throw new InvalidArgumentError(`"${unknown}" is none of ${names.join(", ")}.`);
    return names.filter((name) => words.some((word) => matches(name, word)));
  };
}

export function count(text: string) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1.");
  return Number(text);
}

export const readOptions = (scenarios: string[], contenders: string[]) =>
  new Command("npm run bench --")
    .description("Compares Muster's wall with other web terminals. See docs/performance-wall.md.")
    .option(
      "--scenarios <list>",
      'names, or words of names such as "echo", with commas',
      pick(scenarios),
      scenarios,
    )
    .option("--contenders <list>", "names, with commas", pick(contenders), contenders)
    .option("--rounds <count>", "how often each contender runs each scenario", count, 3)
    .parse()
    .opts<{ scenarios: string[]; contenders: string[]; rounds: number }>();
