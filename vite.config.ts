import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";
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

// Brotli's best is ten times slower than this, so only the first load's files get that.
const QUICK_BROTLI = 5;

/** The server sends these copies to a browser that takes them, which matters through a tunnel. */
const compressAssets: Plugin = {
  name: "compress-assets",
  async writeBundle({ dir = "" }, bundle) {
    const texts = Object.values(bundle).filter(({ fileName }) => /\.(js|css)$/.test(fileName));
    await Promise.all(
      texts.map(async (file) => {
        const content = file.type === "chunk" ? file.code : file.source;
        const quality = file.fileName.startsWith("assets/app-") ? constants.BROTLI_MAX_QUALITY : QUICK_BROTLI;
        const params = { [constants.BROTLI_PARAM_QUALITY]: quality };
        await writeFile(
          join(dir, `${file.fileName}.br`),
          await promisify(brotliCompress)(content, { params }),
        );
        await writeFile(join(dir, `${file.fileName}.gz`), await promisify(gzip)(content));
      }),
    );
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
    compressAssets,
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
