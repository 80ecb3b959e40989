// Every agent waits for "muster mcp", so a plain call of that starts without the rest of the command line.
const [command, ...words] = process.argv.slice(2);
const flags = words.flatMap((word, at) =>
  at % 2 ? [] : [[/^--(home|project|agent|only)$/.exec(word)?.[1], words[at + 1]]],
);
if (command === "mcp" && flags.flat().every(Boolean)) {
  import("./start-mcp.ts")
    .then(({ startMcp }) => startMcp(Object.fromEntries(flags)))
    .catch((error) => {
      console.error(`muster: ${error.message}`);
      process.exitCode = 1;
    });
} else {
  void import("./program.ts").then(({ runProgram }) => runProgram(process.argv));
}
