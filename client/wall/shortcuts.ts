import { hintOf } from "../commands/keymap.ts";

export const SHORTCUTS = { work: { keys: hintOf("app.work") }, launch: { keys: hintOf("app.launch") } };
