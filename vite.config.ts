import { createHash } from "node:crypto";
import { defineConfig, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import solid from "vite-plugin-solid";
import { MANIFEST } from "./client/install/manifest.ts";
import { pageOrItsCopy } from "./client/install/navigation.ts";
import { BUILD_NAME } from "./shared/build.ts";

const nameTheBuild: Plugin = {
  name: BUILD_NAME,
  apply: "build",
  transformIndexHtml: {
    order: "post",
    handler(html) {
      const content = createHash("sha256").update(html).digest("hex").slice(0, 16);
      return [{ tag: "meta", attrs: { name: BUILD_NAME, content }, injectTo: "head" }];
    },
  },
};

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
    nameTheBuild,
    VitePWA({
      injectRegister: false,
      manifest: MANIFEST,
      workbox: {
        globPatterns: ["**/*.{js,css,html,svg}", "**/*-latin-wght-*.woff2"],
        // A grammar is fetched when a diff first needs it.
        globIgnores: ["assets/syntax/**", "assets/syntax-worker-*"],
        // No open page is reloaded by this: the server tells each one that it is old.
        skipWaiting: true,
        navigateFallback: null,
        directoryIndex: null,
        runtimeCaching: [
          {
            urlPattern: ({ request, url }) =>
              request.mode === "navigate" && !url.pathname.startsWith("/api/"),
            handler: pageOrItsCopy,
          },
        ],
      },
    }),
  ],
});
