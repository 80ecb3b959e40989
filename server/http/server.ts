import { createAdaptorServer } from "@hono/node-server";
import { type FleetOptions, openFleet } from "../fleet/fleet.ts";
import { socketPath } from "../store/home.ts";
import { listenPrivately } from "../store/socket.ts";
import { createApi } from "./api.ts";
import { createControlApp } from "./control-app.ts";
import { originOf } from "./guard.ts";
import { listenOnPort } from "./listen.ts";
import { builtPage } from "./page-build.ts";
import { createWebApp, type WebApp } from "./web-app.ts";

type Options = Omit<FleetOptions, "origin"> & { port: number; pageFolder: string; exit(): void };

/** The caller holds the server's lock. Returns the way to stop, which leaves the agents running. */
export async function startServer({ port, pageFolder, exit, ...options }: Options) {
  const { home, homeDb } = options;
  const page = builtPage(pageFolder);
  // The port comes first, so that a start that must fail has touched no project.
  let serveWith: (app: WebApp) => void = () => {};
  const webApp = new Promise<WebApp>((resolve) => {
    serveWith = resolve;
  });
  const web = await listenOnPort(port, homeDb, async (request, env) => (await webApp).fetch(request, env));

  const fleet = await openFleet({ ...options, origin: originOf(port) });
  const api = createApi(fleet);
  serveWith(createWebApp({ api, fleet, port, page }));
  // The page loads while the host starts.
  const hostTried = fleet.drive();
  const { fetch } = createControlApp({ api, fleet, port, page, hostTried, exit });
  const stopListening = await listenPrivately(socketPath(home, "server"), () =>
    createAdaptorServer({ fetch }),
  );

  return async () => {
    stopListening();
    web.close();
    await fleet.close();
  };
}
