import { Argument, type Command } from "commander";
import type { Catalog } from "../../../shared/config.ts";
import { parse } from "../../../shared/error.ts";
import { Role } from "../../../shared/preset.ts";
import { RoleChoice } from "../../../shared/settings.ts";
import { callOf } from "../call.ts";
import { table } from "../format.ts";
import { withPlace } from "../place.ts";

const roleList = (roles: Catalog["roles"]) =>
  table(
    ["ROLE", "PROVIDER", "MODEL", "PRESET", "NOTE"],
    Object.entries(roles).map(([role, { provider, model, preset, error, isAutomatic, isSameVendor }]) => {
      const notes = [isAutomatic && "automatic", isSameVendor && "same vendor as the worker"];
      return [role, provider, model, preset, error ?? notes.filter(Boolean).join(", ")];
    }),
    "",
  );

export function addRoleCommands(program: Command) {
  const role = program.command("role").description("who works and who reviews in combos and presets");

  role
    .command("list")
    .description("show who takes each role")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      const { listRoles } = await import("../../providers/roles.ts");
      call.print(await withPlace(call, listRoles), roleList);
    });

  role
    .command("set")
    .description("give a role to a preset or a provider; with neither, Muster picks")
    .addArgument(new Argument("<role>").choices(Role.options))
    .option("--preset <name>", "its provider, model and mode, without its prompt")
    .option("--provider <id>", "an installed agent CLI")
    .option("--model <id>", "with --provider")
    .action(async (name: Role, options: RoleChoice, command: Command) => {
      const call = callOf(command);
      const choice = parse(RoleChoice, options, "The choice");
      const { setRole } = await import("../../providers/roles.ts");
      call.print(await withPlace(call, (place, env) => setRole(place, env, name, choice)), roleList);
    });
}
