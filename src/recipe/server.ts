import { type Script, scriptsNamed } from "./scripts.ts";
import type { Server } from "./types.ts";

export const SERVER_TIMEOUT_MS = 120_000;
export const BUILD_SCRIPTS = ["next:build", "build"];

const DEVELOPMENT =
  /\b(dev|nodemon|watch|react-scripts start|(ng|webpack|vue-cli-service) serve)\b|\b(next|vite)( -|$)/;
const NOT_A_WEB_SERVER = /\b(hardhat|anvil|forge)\b|\btsc\b[^&]*$/;
const DEFAULT_PORTS: [RegExp, number][] = [
  [/\bvite preview\b/, 4173],
  [/\bvite\b/, 5173],
  [/\bastro\b/, 4321],
  [/\bng serve\b/, 4200],
];

function serverOf({ command, body }: Script): Server {
  const port =
    /(?:\bPORT=|\s--port[= ]|\s-p )(\d{2,5})\b/.exec(body)?.[1] ?? DEFAULT_PORTS.find(([tool]) => tool.test(body))?.[1];
  return { command, url: `http://localhost:${port ?? 3000}`, timeoutMs: SERVER_TIMEOUT_MS };
}

/**
 * The scripts that serve the app: `live` from the sources, and `built` from the last build.
 * They are told apart by what they run, since scaffold-hbar's `start` is `next dev`.
 */
export function findServers(scripts: readonly Script[]): { live?: Server; built?: Server } {
  const names = ["next:dev", "dev", "next:serve", "next:start", "start", "serve", "preview"];
  const candidates = scriptsNamed(scripts, names).filter(({ body }) => !NOT_A_WEB_SERVER.test(body));
  const isLive = ({ name, body }: Script): boolean => name.endsWith("dev") || DEVELOPMENT.test(body);
  const live = candidates.find(isLive);
  const built = candidates.find((script) => !isLive(script));
  return { live: live && serverOf(live), built: built && serverOf(built) };
}

export function findBuild(scripts: readonly Script[]): Script | undefined {
  return scriptsNamed(scripts, BUILD_SCRIPTS)[0];
}
