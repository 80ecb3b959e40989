import Search from "lucide-solid/icons/search";
import { IconButton } from "../../ui/IconButton.tsx";
import { openPalette } from "./Palette.tsx";

export const PaletteButton = () => (
  <IconButton label="Command palette" shortcut="app.palette" onClick={openPalette}>
    <Search />
  </IconButton>
);
