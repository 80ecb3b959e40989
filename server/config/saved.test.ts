import { expect, test } from "vitest";
import { scratchPlace } from "../store/test-store.ts";
import { COMBOS, findSaved, listSaved, removeSaved, save } from "./saved.ts";

test("saving a built-in combo makes a copy that hides it until the copy is deleted", async () => {
  const place = await scratchPlace();
  const named = () => listSaved(place, COMBOS).filter(({ name }) => name === "Feature");
  const [shipped] = named();
  expect(() => removeSaved(place, COMBOS, shipped)).toThrow("cannot be deleted");

  const copy = await save(place, COMBOS, {
    scope: "user",
    value: { name: "Feature", steps: [] },
    replaces: shipped,
  });
  expect(named()).toMatchObject([{ scope: "user" }]);
  expect(findSaved(place, COMBOS, "feature").steps).toEqual([]);
  expect(findSaved(place, COMBOS, "reviewed-change").name).toBe("Reviewed change");
  removeSaved(place, COMBOS, copy);
  expect(named()).toEqual([shipped]);
});
