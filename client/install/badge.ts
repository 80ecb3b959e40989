import { createEffect } from "solid-js";
import type { Fleet } from "../api/fleet.ts";

/** The installed app's icon counts Needs you, over all projects. Without the server there is no count to show. */
export function keepBadge(fleet: Fleet) {
  createEffect(() => {
    if (!fleet.hasAttention()) return;
    navigator.setAppBadge?.(fleet.connection() === "online" ? fleet.attention.length : 0).catch(() => {});
  });
}
