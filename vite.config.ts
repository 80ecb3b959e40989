import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import solid from "vite-plugin-solid";

export default defineConfig({
  build: {
    outDir: "dist/client",
    // The CSP allows no font from a data URL.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1200,
    // A reload waits for every request, and each passes through the service worker.
    rolldownOptions: { output: { codeSplitting: { groups: [{ name: "app", tags: ["$initial"] }] } } },
  },
  worker: { format: "es", rolldownOptions: { output: { chunkFileNames: "assets/syntax/[name]-[hash].js" } } },
  plugins: [
    solid(),
    VitePWA({
      registerType: "prompt",
      injectRegister: false,
      manifest: {
        id: "/",
        name: "Muster",
        short_name: "Muster",
        description: "Your coding agents' terminals, one ticket board, and who needs you now.",
        display: "standalone",
        theme_color: "#161920",
        background_color: "#0f1115",
        icons: [{ src: "icon.svg", sizes: "any", type: "image/svg+xml" }],
      },
      workbox: {
        globPatterns: ["**/*.{js,css,html,svg}", "**/*-latin-wght-*.woff2"],
        // A grammar is fetched when a diff first needs it.
        globIgnores: ["assets/syntax/**", "assets/syntax-worker-*"],
        navigateFallbackDenylist: [/^\/api\//],
      },
    }),
  ],
});
