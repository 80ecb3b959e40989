import { Hono } from "hono";
import type { InProject } from "./requests.ts";

export const checkRoutes = new Hono<InProject>();
