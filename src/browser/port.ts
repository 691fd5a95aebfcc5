import { type AddressInfo, connect, createServer } from "node:net";
import type { Health } from "../core/health.ts";
import type { Server } from "../recipe/types.ts";

export function portOf(url: URL): number {
  return Number(url.port) || (url.protocol === "https:" ? 443 : 80);
}

export function isLoopback(url: URL): boolean {
  return /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
}

/** Whether anything on this machine accepts connections on the port. Nothing is sent to it. */
export async function isHeld(port: number): Promise<boolean> {
  const accepts = (host: string): Promise<boolean> =>
    new Promise((resolve) => {
      const socket = connect({ host, port, timeout: 1000 });
      const answer = (held: boolean) => (): void => {
        socket.destroy();
        resolve(held);
      };
      socket.on("connect", answer(true)).on("error", answer(false));
      // If this process was busy for the whole second, the answer is still waiting to be read.
      socket.on("timeout", () => setImmediate(answer(false)));
    });
  return (await Promise.all(["127.0.0.1", "::1"].map(accepts))).includes(true);
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await new Promise<void>((resolve, reject) => server.on("error", reject).listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

export async function portHealth(server: Server): Promise<Health> {
  const port = portOf(new URL(server.url));
  if (!(await isHeld(port))) return { id: "port", status: "ok", message: `Port ${port} is free` };
  return {
    id: "port",
    status: "warn",
    message: `Port ${port} is in use, so the app will be offered another through PORT`,
    fix: `Stop the process on port ${port} if the app cannot use another.`,
  };
}
