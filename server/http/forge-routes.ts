import { Hono } from "hono";
import type { InProject } from "./requests.ts";

export const forgeRoutes = new Hono<InProject>();
