// A chat client's side of the panel, in the browser: the official app bridge, and a sandboxed frame for the page.

import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

type ToolResult = Parameters<AppBridge["sendToolResult"]>[0];
type Theme = "light" | "dark";

declare global {
  /** These two are the test's, and lead out of the browser. */
  function callServer(params: unknown): Promise<ToolResult>;
  function tellModel(params: unknown): Promise<void>;
  var showPanel: (args: Record<string, unknown>, result: ToolResult, theme: Theme) => Promise<void>;
  var setTheme: (theme: Theme) => void;
}

globalThis.showPanel = async (args, result, theme) => {
  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.sandbox.add("allow-scripts");
  frame.style.cssText = "display: block; width: 100%; border: 0";
  const abilities = { serverTools: {}, updateModelContext: { text: {} } };
  const bridge = new AppBridge(null, { name: "panel-test", version: "1" }, abilities, { hostContext: { theme } });
  bridge.oncalltool = (params) => callServer(params);
  bridge.onupdatemodelcontext = (params) => tellModel(params).then(() => ({}));
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  globalThis.setTheme = (theme) => bridge.setHostContext({ theme });

  const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
  await bridge.connect(new PostMessageTransport(frame.contentWindow!, frame.contentWindow!));
  frame.src = "/panel";
  await initialized;
  await bridge.sendToolInput({ arguments: args });
  await bridge.sendToolResult(result);
};
