import "./welcome.css";
import { createSignal } from "solid-js";
import { pairingError, pairWithLink } from "../api/pairing.ts";
import { Problem } from "../ui/action.tsx";
import { Copyable } from "../ui/Copyable.tsx";
import { TextField } from "../ui/Field.tsx";

export function Unpaired() {
  const [link, setLink] = createSignal("");
  return (
    <main class="welcome narrow stack">
      <img src="/icon.svg" alt="" width="44" height="44" />
      <h1>Pair this browser</h1>
      <p class="dim">
        Muster can run commands as you, so it answers only browsers that you have paired. Run this in a
        terminal, and open the link that it prints.
      </p>
      <Copyable>muster link</Copyable>
      <p class="dim">
        From a clone of Muster, <code>npm start</code> prints one too.
      </p>
      <form
        class="line joined"
        onSubmit={(event) => {
          event.preventDefault();
          void pairWithLink(link());
        }}
      >
        <TextField label="Or paste the link here" value={link()} onChange={setLink} required />
        <button type="submit" class="button">
          Pair
        </button>
      </form>
      <Problem>{pairingError()}</Problem>
    </main>
  );
}
