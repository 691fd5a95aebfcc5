import { callTool } from "../call-tool.ts";

export default (path: string): Promise<number> => callTool("look", { path: path.replace(/^\/?/, "/") }, "open");
