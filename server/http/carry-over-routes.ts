import { Hono } from "hono";
import type { InProject } from "./requests.ts";

export const carryOverRoutes = new Hono<InProject>();
