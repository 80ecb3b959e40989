import Minus from "lucide-solid/icons/minus";
import Plus from "lucide-solid/icons/plus";
import { IconButton } from "../ui/IconButton.tsx";

const ZOOMS = [1, 0.8, 0.6, 0.45, 0.3];

export function Zoom(props: { value: number; hasKeys?: boolean; onChange(zoom: number): void }) {
  const zoomOut = (steps: number) => props.onChange(ZOOMS[ZOOMS.indexOf(props.value) + steps] ?? props.value);
  return (
    <div class="toast line zoom">
      <IconButton
        label="Zoom out"
        shortcut={props.hasKeys ? "board.zoom-out" : undefined}
        onClick={() => zoomOut(1)}
      >
        <Minus />
      </IconButton>
      {props.value * 100}%
      <IconButton
        label="Zoom in"
        shortcut={props.hasKeys ? "board.zoom-in" : undefined}
        onClick={() => zoomOut(-1)}
      >
        <Plus />
      </IconButton>
    </div>
  );
}
