#!/usr/bin/env node
import { createProgram } from "./program.ts";

const program = createProgram();
if (process.argv.length > 2) await program.parseAsync();
else program.outputHelp();
