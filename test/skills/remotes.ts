import { execFileSync, spawn } from "node:child_process";
import { createServer } from "node:http";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { tempDir, writeFiles } from "../rig/project.ts";

export const skillText = (name, more = "") =>
  `---\nname: ${name}\ndescription: Use for ${name}.\n${more}---\nThe body of ${name}.\n`;

/** A loopback server that lists the requests it gets. */
export async function serve(handle) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push({ url: request.url, authorization: request.headers.authorization });
    handle(request, response);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(close);
  return { origin: `http://127.0.0.1:${server.address().port}`, requests, close };
}

/** The repository acme/skills, served by git's own HTTP back end, behind a bearer token if one is given. */
export async function gitRemote(files, { token } = {}) {
  const root = tempDir();
  const dir = join(root, "acme/skills");
  const env = { PATH: process.env.PATH, HOME: root };
  const identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.com"];
  const git = (...args) => execFileSync("git", [...identity, "-C", dir, ...args], { env, encoding: "utf8" }).trim();
  const commit = (more) => {
    writeFiles(dir, more);
    git("add", "-A");
    git("commit", "-qm", "Change");
    return git("rev-parse", "HEAD");
  };
  execFileSync("git", ["init", "-q", "-b", "master", dir], { env });
  const sha = commit(files);

  const server = await serve((request, response) => {
    if (token && request.headers.authorization !== `Bearer ${token}`) return response.writeHead(401).end();
    const { pathname, search } = new URL(request.url, "http://localhost");
    const backend = spawn("git", ["http-backend"], {
      env: {
        ...env,
        GIT_PROJECT_ROOT: root,
        GIT_HTTP_EXPORT_ALL: "1",
        GIT_PROTOCOL: request.headers["git-protocol"],
        PATH_INFO: pathname,
        QUERY_STRING: search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers["content-type"],
      },
    });
    request.pipe(backend.stdin.on("error", () => {}));
    backend.stdout.toArray().then((chunks) => {
      const reply = Buffer.concat(chunks);
      const head = reply.toString("latin1", 0, reply.indexOf("\r\n\r\n"));
      const status = Number(/^Status: (\d+)/m.exec(head)?.[1] ?? 200);
      response.writeHead(status, { "content-type": /^Content-Type: (.*)/m.exec(head)?.[1] ?? "text/plain" });
      response.end(reply.subarray(head.length + 4));
    });
  });
  return { ...server, url: `${server.origin}/acme/skills`, dir, sha, git, commit };
}
