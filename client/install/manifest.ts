import type { ManifestOptions } from "vite-plugin-pwa";

/** Each is at `/go/NAME`, which leads into the project that was open last. */
export const APP_SHORTCUTS = {
  "needs-you": "Needs you",
  board: "Board",
  "new-agent": "New agent",
  "new-work": "New work",
};

const png = (src: string, size: number) => ({ src, sizes: `${size}x${size}`, type: "image/png" });

export const MANIFEST: Partial<ManifestOptions> = {
  id: "/",
  name: "Muster",
  short_name: "Muster",
  description: "Your coding agents' terminals, one ticket board, and who needs you now.",
  display: "standalone",
  theme_color: "#161920",
  background_color: "#0f1115",
  launch_handler: { client_mode: "focus-existing" },
  icons: [
    png("icon-192.png", 192),
    png("icon-512.png", 512),
    { ...png("icon-maskable.png", 512), purpose: "maskable" },
  ],
  shortcuts: Object.entries(APP_SHORTCUTS).map(([place, name]) => ({
    name,
    url: `/go/${place}`,
    icons: [png("icon-192.png", 192)],
  })),
};
