// Where a workload runs. `page` and `footer` give the agent's edits, and `caches` are what a build leaves behind.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { commit, time } from "./measure.mjs";
import { repository, SERVER } from "./projects.mjs";

const NPM = { install: "npm install", lint: "npm run lint", build: "npm run build" };

const BUILD = `const fs = require("node:fs");
for (const name of fs.readdirSync("pages")) {
  const [fault] = /not assignable|useState/.exec(fs.readFileSync("pages/" + name, "utf8")) ?? [];
  if (fault) throw new Error(name + ": " + fault);
}`;

function tiny() {
  const html = (text) => `<main><h1>Tide tables for the coast</h1><p>${text}</p></main>`;
  const footer = (text) => ({ "footer.html": `<footer>${text}</footer>` });
  const faults = { types: "not assignable", build: "useState" };
  const dir = repository({
    "package.json": {
      name: "app",
      scripts: { lint: "node --check server.js", build: "node build.js", start: "node server.js" },
    },
    "package-lock.json": { name: "app", lockfileVersion: 3, requires: true, packages: { "": { name: "app" } } },
    "server.js": SERVER,
    "build.js": BUILD,
    "pages/index.html": html("Home"),
    "pages/debug.html": html("Debug"),
    ...footer("The harbour office"),
  });
  const page = (text, fault) => ({ "pages/tides.html": html(`${text} ${faults[fault] ?? ""}`) });
  return { dir, commands: NPM, server: "npm start", port: 3000, caches: [], page, footer };
}

/** The type checker accepts the `build` fault: Next.js wants "use client" for it. */
function reactPage(text, fault) {
  const height =
    { types: 'height: number = "high"', build: "[height] = useState(4.2)" }[fault] ?? "height: number = 4.2";
  return `${fault === "build" ? 'import { useState } from "react";\n\n' : ""}export default function Page() {
  const ${height};
  return <p>${text}: {height} metres at the harbour</p>;
}
`;
}

const reactFooter = (text) => `export const Footer = () => <footer>${text}</footer>;\n`;

const COMPILER_OPTIONS = {
  target: "es2022",
  lib: ["dom", "esnext"],
  module: "esnext",
  moduleResolution: "bundler",
  jsx: "react-jsx",
  strict: true,
  noEmit: true,
  skipLibCheck: true,
};

/** The versions are fixed, so that rounds of different days compare. */
function reactProject({ scripts, packages, files }) {
  const dependencies = {
    "@types/node": "26.6.13",
    "@types/react": "19.3.5",
    "@types/react-dom": "19.3.0",
    oxlint: "1.101.0",
    react: "19.3.1",
    "react-dom": "19.3.1",
    typescript: "7.1.2",
    ...packages,
  };
  const dir = repository({
    ".gitignore": "node_modules\n.next\ndist\nnext-env.d.ts\n*.tsbuildinfo\n",
    "package.json": {
      name: "app",
      type: "module",
      scripts: { lint: "oxlint", typecheck: "tsc --noEmit", ...scripts },
      dependencies,
    },
    ...files,
  });
  time(["npm", "install", "--no-audit", "--no-fund"], { cwd: dir });
  commit(dir, {});
  return dir;
}

const NEXT_LAYOUT = `import type { ReactNode } from "react";
import { Footer } from "./footer";

export default function Layout({ children }: { children: ReactNode }) {
  return <html lang="en"><body>{children}<Footer /></body></html>;
}
`;

function next() {
  const footer = (text) => ({ "app/footer.tsx": reactFooter(text) });
  const dir = reactProject({
    scripts: { dev: "next dev", build: "next build", start: "next start" },
    packages: { next: "16.5.3" },
    files: {
      // With all that Next.js would otherwise add, so that a build changes no tracked file.
      "tsconfig.json": {
        compilerOptions: {
          ...COMPILER_OPTIONS,
          allowJs: true,
          incremental: true,
          esModuleInterop: true,
          resolveJsonModule: true,
          isolatedModules: true,
          plugins: [{ name: "next" }],
        },
        include: ["next-env.d.ts", "app", ".next/types/**/*.ts", ".next/dev/types/**/*.ts"],
        exclude: ["node_modules"],
      },
      // Otherwise `next dev` writes an AGENTS.md in some shells and not in others.
      "next.config.js": "export default { agentRules: false, experimental: { agentUpgrade: false } };\n",
      "app/layout.tsx": NEXT_LAYOUT,
      "app/page.tsx": reactPage("Home"),
      "app/debug/page.tsx": reactPage("Debug"),
      ...footer("The harbour office"),
    },
  });
  const page = (text, fault) => ({ "app/tides/page.tsx": reactPage(text, fault) });
  const caches = [".next", "tsconfig.tsbuildinfo"];
  return { dir, commands: NPM, server: "npm run dev", port: 3000, caches, page, footer };
}

const VITE_MAIN = `import type { FC } from "react";
import { createRoot } from "react-dom/client";
import { Footer } from "./footer";

const pages = import.meta.glob<FC>("./pages/*.tsx", { eager: true, import: "default" });
const Page = pages["./pages/" + (location.pathname.slice(1) || "home") + ".tsx"] ?? (() => <p>No such page</p>);
createRoot(document.getElementById("root")!).render(<><Page /><Footer /></>);
`;

function vite() {
  const footer = (text) => ({ "src/footer.tsx": reactFooter(text) });
  const dir = reactProject({
    scripts: { dev: "vite", build: "tsc --noEmit && vite build", preview: "vite preview" },
    packages: { vite: "8.4.6", "@vitejs/plugin-react": "6.4.0" },
    files: {
      "tsconfig.json": { compilerOptions: { ...COMPILER_OPTIONS, types: ["vite/client"] }, include: ["src"] },
      "vite.config.js": 'import react from "@vitejs/plugin-react";\n\nexport default { plugins: [react()] };\n',
      "index.html": '<!doctype html><div id="root"></div><script type="module" src="/src/main.tsx"></script>',
      "src/main.tsx": VITE_MAIN,
      "src/pages/home.tsx": reactPage("Home"),
      "src/pages/debug.tsx": reactPage("Debug"),
      ...footer("The harbour office"),
    },
  });
  // Vite has no server components. What only its build finds is a missing style sheet.
  const page = (text, fault) => ({
    "src/pages/tides.tsx": fault === "build" ? `import "./missing.css";\n${reactPage(text)}` : reactPage(text, fault),
  });
  const caches = ["dist", "node_modules/.vite"];
  return { dir, commands: NPM, server: "npm run dev", port: 5173, caches, page, footer };
}

function scaffold(dir) {
  const footer = "packages/nextjs/components/Footer.tsx";
  const original = readFileSync(join(dir, footer), "utf8");
  return {
    dir,
    commands: { install: "yarn install", lint: "yarn next:lint", build: "yarn next:build" },
    server: "yarn start",
    port: 3000,
    caches: ["packages/nextjs/.next", "packages/nextjs/tsconfig.tsbuildinfo"],
    page: (text, fault) => ({ "packages/nextjs/app/tides/page.tsx": reactPage(text, fault) }),
    footer: (text) => ({ [footer]: original.replace("Built on", `${text}. Built on`) }),
  };
}

export const APPS = { tiny, next, vite, scaffold };
