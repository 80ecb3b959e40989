import "./skip-link.css";
import { restFocusOn } from "../ui/focus.ts";
import { useWall } from "../wall/wall.ts";

/** The first stop of Tab. It leads past the header and the agents. */
export function SkipLink() {
  const wall = useWall();
  function skip() {
    const main = document.querySelector("main");
    if (main) restFocusOn(main);
    wall.focus();
  }
  return (
    <button type="button" class="button primary skip-link" onClick={skip}>
      Skip to the screen
    </button>
  );
}
