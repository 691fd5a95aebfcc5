// Node loads this file, through NODE_OPTIONS, into the project's own processes. Projects write the public relay's
// address into their configuration, so their connections to it are sent to the local one, without TLS.
import net from "node:net";
import tls from "node:tls";
import { isHederaHost } from "./hosts.ts";

const relay = process.env.HARNESS_RPC_URL;
const { connect } = tls;

if (relay) {
  tls.connect = ((...args: unknown[]) => {
    const options = args.find((each) => typeof each === "object") as tls.ConnectionOptions | undefined;
    const host = options?.servername || options?.host || (typeof args[1] === "string" ? args[1] : "");
    if (!isHederaHost(host.toLowerCase())) return Reflect.apply(connect, tls, args);
    const socket = net.connect(Number(new URL(relay).port), "127.0.0.1", () => socket.emit("secureConnect"));
    const listener = args.at(-1);
    if (typeof listener === "function") socket.once("secureConnect", () => listener.call(socket));
    return Object.assign(socket, { authorized: true });
  }) as typeof connect;
}
