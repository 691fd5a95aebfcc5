import { callTool } from "../call-tool.ts";

export default (): Promise<number> => callTool("check", {}, "validate");
