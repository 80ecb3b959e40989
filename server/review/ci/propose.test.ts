import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeFiles } from "../../../e2e/fixtures/files.ts";
import { touches } from "../checks/check-paths.ts";
import { proposalFor } from "./propose.ts";
import { checkIn } from "./script.ts";

function folderWith(files) {
  const top = mkdtempSync(join(tmpdir(), "muster-ci-"));
  onTestFinished(() => rmSync(top, { recursive: true }));
  writeFiles(top, files);
  return top;
}

function propose(files, { prefix = "", existing = [] } = {}) {
  const { checks, unread } = proposalFor({ top: folderWith(files), prefix }, existing);
  const lines = checks.map(({ name, command, folder, paths }) =>
    [`${name}: ${command}`, folder && `in ${folder}`, paths && `for ${paths.join(" ")}`]
      .filter(Boolean)
      .join(" | "),
  );
  return { lines, sources: checks.map(({ source }) => source), unread };
}

/** `@{ x }` stands for GitHub's braces, which a template literal cannot hold. */
const workflow = (text) => text.replace(/@\{(.*?)\}/g, (_, inside) => `$\{{${inside}}}`);

const CI = workflow(`
on:
  pull_request:
    paths-ignore: ["docs/**", "**.md"]
env: { TOOL: cargo }
jobs:
  web:
    runs-on: @{ matrix.os }
    defaults: { run: { working-directory: ./web } }
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest]
        suite: [unit, slow, flaky]
        exclude: [{ suite: flaky }]
        include: [{ suite: slow, flags: --long }, { os: windows-2022, suite: registry }]
    steps:
      - uses: actions/checkout@v4
      - run: npm ci
      - name: Test
        run: npm test -- @{ matrix.suite } @{ matrix.flags }
      - run: npm run lint
        if: runner.os == 'Windows' || matrix.suite == 'none'
      - run: npm run e2e
        continue-on-error: true
      - run: npm run check -- @{ secrets.KEY }
      - run: npm run build
        if: @{ startsWith(github.ref, 'refs/tags/') && needs.a.result }
  core:
    runs-on: ubuntu-latest
    steps:
      - name: Docs
        working-directory: core
        env: { RUSTDOCFLAGS: -D warnings, TOKEN: "@{ secrets.KEY }" }
        run: @{ env.TOOL } doc
  shared:
    uses: ./.github/workflows/shared.yml
    with: { target: vet }
  deploy:
    runs-on: ubuntu-latest
    steps: [{ run: make site }]
`);

test("GitHub Actions give their checks, however the file is saved", () => {
  const others = {
    ".github/workflows/shared.yml": workflow(`
on: { workflow_call: { inputs: { target: { default: all } } } }
jobs:
  make:
    runs-on: ubuntu-latest
    steps:
      - run: make @{ inputs.target }`),
    ".github/workflows/tag.yml": "on: { push: { tags: [v*] } }\njobs: { a: { steps: [{ run: make dist }] } }",
    ".github/workflows/broken.yml": "on: [push\njobs: {",
  };
  for (const text of [CI, `\uFEFF${CI.replaceAll("\n", "\r\n")}`]) {
    const { lines, sources, unread } = propose({ ...others, ".github/workflows/ci.yml": text });
    expect(lines).toEqual(
      [
        "Test (unit): npm test -- unit | in web",
        "Test (slow --long): npm test -- slow --long | in web",
        "Docs: RUSTDOCFLAGS='-D warnings' cargo doc | in core",
        "make vet: make vet",
      ].map((line) => `${line} | for !docs/** !**/*.md`),
    );
    expect([sources[0], unread]).toEqual([
      ".github/workflows/ci.yml, job web",
      [expect.stringContaining("broken.yml: ")],
    ]);
  }
  const inWeb = propose({ ...others, ".github/workflows/ci.yml": CI }, { prefix: "web/" });
  expect(inWeb.lines).toEqual([
    "Test (unit): npm test -- unit",
    "Test (slow --long): npm test -- slow --long",
  ]);
});

test("GitLab CI gives its checks through includes, extends, anchors and references", () => {
  const { lines, sources, unread } = propose({
    ".gitlab-ci.yml": `
include: [{ local: "/ci/*.yml" }, { template: Security/SAST.gitlab-ci.yml }]
variables: { APP: { value: api } }
.lint: &lint
  script: [ruff check .]
lint:
  <<: *lint
unit:
  extends: .python
  script:
    - !reference [.steps, script]
    - pytest $SUITE
  parallel: { matrix: [{ SUITE: [a, b] }] }
manual: { script: [make test], when: manual }
tagged: { script: [make build], rules: [{ if: $CI_COMMIT_TAG }] }
image: node
container: { script: [docker build .] }
ship: { stage: deploy, script: [make all] }
loop: { extends: loop, script: [make check] }`,
    "ci/base.yml": `
spec: { inputs: {} }
---
include: .gitlab-ci.yml
.python:
  before_script: [cd $APP, pip install -r requirements.txt]
  rules:
    - { if: $CI_PIPELINE_SOURCE == "schedule", when: never }
    - changes: { paths: ["$APP/**/*"] }
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
.steps: { script: [echo Testing, mypy .] }
web: { script: [cd web, yarn, yarn test], only: { refs: [merge_requests], changes: [web/**/*] } }`,
  });
  expect(lines).toEqual([
    "web: yarn test | in web | for web/**/*",
    "lint: ruff check .",
    "unit (a): mypy . && pytest a | in api | for api/**/*",
    "unit (b): mypy . && pytest b | in api | for api/**/*",
  ]);
  expect([sources[0], unread]).toEqual([
    "ci/base.yml, job web",
    [expect.stringContaining("SAST"), expect.stringContaining('"loop"')],
  ]);
});

test("package scripts use the project's package manager, and know its workspace", () => {
  const files = {
    "package.json": { scripts: { lint: "eslint .", build: "tsc", postbuild: "npm publish", dev: "vite" } },
    "pnpm-lock.yaml": "",
    "pnpm-workspace.yaml": "packages: [libs/*, '!libs/old']",
    "libs/ui/package.json": {
      dependencies: { core: "workspace:*" },
      scripts: { test: "vitest", lint: "eslint ." },
    },
    "libs/core/package.json": {
      name: "core",
      scripts: { test: 'echo "Error: no test specified" && exit 1' },
    },
    "libs/old/package.json": { scripts: { test: "jest" } },
  };
  const ofUi = "test (libs/ui): pnpm test | in libs/ui | for libs/ui libs/core package.json pnpm-lock.yaml";
  expect(propose(files).lines).toEqual(["lint: pnpm run lint", ofUi]);
  expect(propose(files, { existing: [{ name: "Style", command: "pnpm lint" }] }).lines).toEqual([ofUi]);
  expect(
    propose({ "package.json": { packageManager: "bun@1.2.0", scripts: { test: "vitest" } } }).lines,
  ).toEqual(["test: bun run test"]);
});

test("a file outside the repository is not read", () => {
  const top = folderWith({
    "repo/.gitlab-ci.yml": "include: [../outer.yml, link.yml]",
    "outer.yml": "a: { script: make test }",
  });
  symlinkSync("../outer.yml", join(top, "repo/link.yml"));
  expect(proposalFor({ top: join(top, "repo"), prefix: "" }, [])).toEqual({
    checks: [],
    unread: [expect.stringContaining("outside"), expect.stringContaining("outside")],
  });
});

test.each([
  ["npm ci && npm test # all", "npm test"],
  ["set -e\ncargo test \\\n  --release", "cargo test --release"],
  ["pnpm format && git diff --exit-code", "pnpm format && git diff --exit-code"],
  ["pytest -k 'a && b # c'", "pytest -k 'a && b # c'"],
  ["for d in a b; do\n  make -C $d test\ndone", "bash -ec 'for d in a b; do\n  make -C $d test\ndone'"],
  ["pytest $ARGS", "export ARGS='-x -q' && pytest $ARGS"],
  ["pytest $CI_JOB_TOKEN", undefined],
  ["npm test\nnpm publish", undefined],
  ["npm run build && npm run deploy:staging", undefined],
  ["rm -rf /opt/cache && make test", undefined],
  ["sudo make check", undefined],
  ["python -m pip install pytest", undefined],
  ["npm test || true", undefined],
  ["npm run lint:fix", undefined],
])("the script %j gives %j", (script, command) => {
  expect(checkIn({ script, label: "", variables: { ARGS: "-x -q" }, own: [] })?.command).toBe(command);
});

test("the last path that fits a file decides", () => {
  const asks = (paths) => ["web/a.ts", "web/a.md", "website/a.ts"].map((file) => touches(paths, [file]));
  expect(asks(["web", "!**/*.md"])).toEqual([true, false, false]);
  expect(asks(["!web", "**/*.md"])).toEqual([false, true, true]);
});

test("a GitLab file is read below comments that end in spaces", () => {
  const banner = `${"# ".repeat(40)}\n`.repeat(40);
  const { lines } = propose({ ".gitlab-ci.yml": `${banner}unit:\n  script: make test\n` });
  expect(lines).toEqual(["unit: make test"]);
});
