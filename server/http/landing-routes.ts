import { Hono } from "hono";
import type { InProject } from "./requests.ts";

export const landingRoutes = new Hono<InProject>();
