#!/usr/bin/env node
import { enableCompileCache } from "node:module";
import { createProgram } from "./program.ts";

// It is kept in the system's temporary folder, as npm's is, and covers Playwright too.
enableCompileCache();

const program = createProgram();
if (process.argv.length > 2) await program.parseAsync();
else program.outputHelp();
