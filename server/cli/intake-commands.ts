import type { Command } from "commander";

export function addIntakeCommands(program: Command) {
  program.command("intake").description("turn a loose request into approved work");
}
