import { Hono } from "hono";
import type { InProject } from "./requests.ts";

export const branchRoutes = new Hono<InProject>();
