import { Hono } from "hono";
import * as v from "valibot";
import { IdPrefix } from "../../../shared/text.ts";
import { listDevices, newPairingCode, revokeDevice, revokeDevices } from "../../config/devices.ts";
import { addOrigin, findOrigin, listOrigins, removeOrigin } from "../../config/origins.ts";
import type { Fleet } from "../../fleet/fleet.ts";
import type { Caller } from "../guard.ts";
import { body, query } from "../requests.ts";
import type { Sockets } from "../sockets.ts";

const OnOrigin = v.object({ origin: v.string() });
const Link = v.object({ origin: v.optional(v.string()), project: v.optional(IdPrefix) });

/** Who may call the API, and from where. */
export const deviceRoutes = (fleet: Fleet, sockets: Sockets) =>
  new Hono<Caller>()
    .get("/devices", (c) =>
      c.json(
        listDevices(fleet.homeDb).map((device) => ({
          ...device,
          connected: sockets.isConnected(device.id),
          current: device.id === c.var.device?.id,
        })),
      ),
    )
    .delete("/devices", async (c) => {
      const revoked = await revokeDevices(fleet.homeDb);
      for (const { id } of revoked) sockets.disconnect(id);
      return c.json(revoked);
    })
    .delete("/devices/:id", async (c) => {
      const device = await revokeDevice(fleet.homeDb, c.req.param("id"));
      sockets.disconnect(device.id);
      return c.json(device);
    })
    .post("/links", body(Link), async (c) => {
      const { origin, project } = c.req.valid("json");
      const at = origin === undefined ? fleet.origin : findOrigin(fleet.homeDb, origin);
      const code = await newPairingCode(fleet.homeDb, Date.now());
      return c.json({ url: `${at}/${project ? `p/${encodeURIComponent(project)}` : ""}#pair=${code}` });
    })
    .get("/origins", (c) => c.json(listOrigins(fleet.homeDb)))
    .post("/origins", body(OnOrigin), async (c) =>
      c.json({ origin: await addOrigin(fleet.homeDb, c.req.valid("json").origin, Date.now()) }),
    )
    .delete("/origins", query(OnOrigin), async (c) => {
      const removed = await removeOrigin(fleet.homeDb, c.req.valid("query").origin);
      for (const device of removed.revoked) sockets.disconnect(device);
      return c.json(removed);
    });
