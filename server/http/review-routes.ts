import { Hono } from "hono";
import type { InProject } from "./requests.ts";

export const reviewRoutes = new Hono<InProject>();
