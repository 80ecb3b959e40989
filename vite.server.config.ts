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

export default defineConfig({
  publicDir: false,
  define: { "import.meta.env.BUILD": JSON.stringify(new Date().toISOString()) },
  plugins: [markAsCommonJs],
  ssr: { noExternal: true, external: ["better-sqlite3", "node-pty"] },
  build: {
    ssr: true,
    ssrEmitAssets: true,
    target: "node20",
    outDir: "dist/server",
    rolldownOptions: {
      input: {
        muster: "server/cli/muster.ts",
        main: "server/cli/main.ts",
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
