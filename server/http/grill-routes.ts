import { Hono } from "hono";
import type { InProject } from "./requests.ts";

export const grillRoutes = new Hono<InProject>();
