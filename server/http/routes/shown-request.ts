import { getRequest } from "../../intake/view.ts";
import type { InProject } from "../requests.ts";

export const shownRequest = ({ project }: InProject["Variables"], id: string) =>
  project.store.read((db) => getRequest(db, id));
