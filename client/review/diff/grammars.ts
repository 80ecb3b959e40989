/** Each grammar is fetched when a file first needs it. `endings` also has whole names, such as Makefile. */
const GRAMMARS = [
  { name: "c", endings: "c h", load: () => import("shiki/langs/c.mjs") },
  { name: "cpp", endings: "cpp cc cxx hpp hh", load: () => import("shiki/langs/cpp.mjs") },
  { name: "csharp", endings: "cs", load: () => import("shiki/langs/csharp.mjs") },
  { name: "css", endings: "css", load: () => import("shiki/langs/css.mjs") },
  { name: "dart", endings: "dart", load: () => import("shiki/langs/dart.mjs") },
  { name: "docker", endings: "dockerfile", load: () => import("shiki/langs/docker.mjs") },
  { name: "elixir", endings: "ex exs", load: () => import("shiki/langs/elixir.mjs") },
  { name: "go", endings: "go", load: () => import("shiki/langs/go.mjs") },
  { name: "graphql", endings: "graphql gql", load: () => import("shiki/langs/graphql.mjs") },
  { name: "hcl", endings: "hcl tf", load: () => import("shiki/langs/hcl.mjs") },
  { name: "html", endings: "html htm vue svelte", load: () => import("shiki/langs/html.mjs") },
  { name: "ini", endings: "ini cfg", load: () => import("shiki/langs/ini.mjs") },
  { name: "java", endings: "java", load: () => import("shiki/langs/java.mjs") },
  { name: "json", endings: "json jsonc json5", load: () => import("shiki/langs/json.mjs") },
  { name: "kotlin", endings: "kt kts", load: () => import("shiki/langs/kotlin.mjs") },
  { name: "lua", endings: "lua", load: () => import("shiki/langs/lua.mjs") },
  { name: "make", endings: "makefile mk", load: () => import("shiki/langs/make.mjs") },
  { name: "markdown", endings: "md mdx", load: () => import("shiki/langs/markdown.mjs") },
  { name: "php", endings: "php", load: () => import("shiki/langs/php.mjs") },
  { name: "proto", endings: "proto", load: () => import("shiki/langs/proto.mjs") },
  { name: "python", endings: "py pyi", load: () => import("shiki/langs/python.mjs") },
  { name: "ruby", endings: "rb gemfile rakefile", load: () => import("shiki/langs/ruby.mjs") },
  { name: "rust", endings: "rs", load: () => import("shiki/langs/rust.mjs") },
  { name: "scala", endings: "scala", load: () => import("shiki/langs/scala.mjs") },
  { name: "scss", endings: "scss", load: () => import("shiki/langs/scss.mjs") },
  { name: "shellscript", endings: "sh bash zsh", load: () => import("shiki/langs/shellscript.mjs") },
  { name: "sql", endings: "sql", load: () => import("shiki/langs/sql.mjs") },
  { name: "swift", endings: "swift", load: () => import("shiki/langs/swift.mjs") },
  { name: "toml", endings: "toml", load: () => import("shiki/langs/toml.mjs") },
  { name: "tsx", endings: "tsx jsx js mjs cjs", load: () => import("shiki/langs/tsx.mjs") },
  { name: "typescript", endings: "ts mts cts", load: () => import("shiki/langs/typescript.mjs") },
  { name: "xml", endings: "xml svg", load: () => import("shiki/langs/xml.mjs") },
  { name: "yaml", endings: "yaml yml", load: () => import("shiki/langs/yaml.mjs") },
  { name: "zig", endings: "zig", load: () => import("shiki/langs/zig.mjs") },
];

export function grammarFor(path: string) {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? "";
  return GRAMMARS.find(({ endings }) => endings.split(" ").includes(ending));
}
