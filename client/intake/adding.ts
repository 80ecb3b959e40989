import { useNavigate, useParams } from "@solidjs/router";
import { createEffect, createSignal, on } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { messageOf } from "../../shared/error.ts";
import { counted, named } from "../../shared/text.ts";
import { type Project, routes } from "../api/project.ts";
import { showError, showOffer } from "../ui/toasts.tsx";
import { arrivalOf } from "./arrival.ts";

export type Offered = string | File;
type Added = { id: string; isRepeat: boolean };
type Refusal = { offered: Offered; message: string };

export const describeRefusals = (refusals: Refusal[]) =>
  named(
    refusals.map(({ message }) => message),
    3,
  ).replaceAll("., ", ". ");

export function createAdding(project: Project) {
  const navigate = useNavigate();
  const params = useParams();
  const [repeated, setRepeated] = createSignal<string>();
  const [dropsUnderWay, setDropsUnderWay] = createSignal(0);
  const open = (id: string) => navigate(project.href(`intake/${id}`));
  createEffect(
    on(
      () => params.request,
      (id) => id !== repeated() && setRepeated(undefined),
    ),
  );

  function show([first, ...others]: Added[]) {
    if (!first) return;
    if (others.length === 0) {
      setRepeated(first.isRepeat ? first.id : undefined);
      return open(first.id);
    }
    const repeats = [first, ...others].filter(({ isRepeat }) => isRepeat).length;
    const known = repeats > 0 ? ` ${repeats} had arrived before.` : "";
    navigate(project.href("intake"));
    showOffer(`Added ${counted(others.length + 1 - repeats, "request")}.${known}`, {
      label: "Open the first",
      take: async () => open(first.id),
    });
  }

  /** One request each, so that one bad file stops no other. Without `provider`, the user's setting holds. */
  async function add(all: Offered[], provider?: string | null) {
    const added: Added[] = [];
    const refusals: Refusal[] = [];
    for (const offered of all) {
      const isText = typeof offered === "string";
      try {
        const json = { ...(isText ? { text: offered } : await arrivalOf(offered)), provider };
        added.push(await answerOf(routes.requests.$post({ param: project.param, json })));
      } catch (error) {
        const message = messageOf(error);
        const isNamed = isText || message.includes(offered.name);
        refusals.push({ offered, message: isNamed ? message : `${offered.name}: ${message}` });
      }
    }
    // The reader may have gone to another screen meanwhile.
    if (location.pathname.startsWith(project.href("intake"))) show(added);
    return refusals;
  }

  async function addDropped(files: File[]) {
    setDropsUnderWay((count) => count + 1);
    const refusals = await add(files);
    setDropsUnderWay((count) => count - 1);
    if (refusals.length > 0) showError(describeRefusals(refusals));
  }

  return { add, addDropped, repeated, isBusy: () => dropsUnderWay() > 0 };
}

export type Adding = ReturnType<typeof createAdding>;
