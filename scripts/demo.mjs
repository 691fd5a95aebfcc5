// npm runs a script from the package's folder, but a folder given to the demo is meant from where npm was called.
process.chdir(process.env.INIT_CWD ?? ".");
process.argv.splice(2, 0, "demo");
await import("../dist/cli.js");
