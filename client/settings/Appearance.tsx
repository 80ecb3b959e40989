import { Select } from "../ui/Field.tsx";
import { THEME_CHOICES, themeChoice } from "../ui/theme.ts";

export const Appearance = () => (
  <section class="stack" aria-label="Appearance">
    <h2>Appearance</h2>
    <Select
      label="Theme"
      hint="For this browser. An agent that is running may keep the colours that it chose at its start."
      options={THEME_CHOICES}
      value={themeChoice.value()}
      onChange={themeChoice.set}
    />
  </section>
);
