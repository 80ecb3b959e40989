import { defineConfig, type Plugin } from "vite";

// Each file takes time to load, so the small modules that every command needs share one.
const COMMON = /shared\/(error|record|result)\.ts$|\/package\.json$/;

/** The build is CommonJS, which Node 20 starts faster, and which `server/cli/code-cache.ts` can cache. */
const markAsCommonJs: Plugin = {
  name: "mark-as-commonjs",
  generateBundle() {
    this.emitFile({ type: "asset", fileName: "package.json", source: '{ "type": "commonjs" }\n' });
  },
};

const SQLITE_ADDON = "better-sqlite3/build/Release/better_sqlite3.node";

/** Only the addon of better-sqlite3 stays outside: loading its scripts and searching for it takes 15 ms. */
const nameSqliteAddon: Plugin = {
  name: "name-sqlite-addon",
  enforce: "pre",
  resolveId: (id) => (id === SQLITE_ADDON ? { id, external: true } : undefined),
  transform: {
    filter: { id: /better-sqlite3\/lib\/database\.js$/ },
    handler: (code) =>
      code.replace("require('bindings')('better_sqlite3.node')", `require("${SQLITE_ADDON}")`),
  },
};

export default defineConfig({
  publicDir: false,
  define: { "import.meta.env.BUILD": JSON.stringify(new Date().toISOString()) },
  plugins: [markAsCommonJs, nameSqliteAddon],
  ssr: { noExternal: true, external: ["node-pty"] },
  build: {
    ssr: true,
    ssrEmitAssets: true,
    target: "node20",
    outDir: "dist/server",
    rolldownOptions: {
      input: {
        muster: "server/cli/muster.ts",
        main: "server/cli/main.ts",
        "check-files": "server/store/check-files.ts",
        host: "server/terminals/host/main.ts",
      },
      output: {
        format: "cjs",
        strict: true,
        // A cached script cannot use `import()`.
        dynamicImportInCjs: false,
        entryFileNames: "[name].js",
        // Every chunk sits beside the entries, so relative paths hold from any of them.
        chunkFileNames: "[name]-[hash].js",
        codeSplitting: { groups: [{ name: "common", test: COMMON }] },
      },
    },
  },
});
