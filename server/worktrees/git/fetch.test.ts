import { expect, test } from "vitest";
import { scratchFolder } from "../../store/test-store.ts";
import { scratchRepository } from "../test-repository.ts";
import { fetchBranch } from "./fetch.ts";

test("those who ask at once share a fetch, and whoever asks later gets a new one", async () => {
  const { root, sh } = await scratchRepository({ a: "" });
  const origin = scratchFolder();
  sh(`git clone -q --bare . ${origin}; git remote add origin ${origin}
    git config remote.origin.uploadpack 'echo fetch >>${origin}/log; git upload-pack'`);
  await Promise.all(Array.from({ length: 10 }, () => fetchBranch(root, "main")));
  await fetchBranch(root, "main");
  expect(sh(`cat ${origin}/log`)).toBe("fetch\nfetch\n");
});
