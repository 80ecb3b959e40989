import { Hono } from "hono";
import type { Fleet } from "../fleet/fleet.ts";
import type { Acting } from "./acting.ts";

export const requestWorkRoutes = (_fleet: Fleet) => new Hono<Acting>();
