// A chat client that shows panels: the real server over stdio, and its page in headless Chromium.
// It needs the command's absolute path in MOONDUST_BIN, and `chromium` on the path or its own path in MOONDUST_CHROMIUM.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { buildSync } from "esbuild";
import { chromium, type Browser } from "playwright-core";

const COMMAND = process.env.MOONDUST_BIN ?? assert.fail("MOONDUST_BIN is not set");
const MEDIA_TYPE = "text/html;profile=mcp-app";
/** What the specification prescribes for a page that names no domains. */
const DEFAULT_POLICY =
  "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; " +
  "img-src 'self' data:; media-src 'self' data:; connect-src 'none'";

type Arguments = Record<string, unknown>;

export function startBrowser(): Promise<Browser> {
  const executablePath =
    process.env.MOONDUST_CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export async function startChat(context: TestContext, browser: Browser, mode: "auto" | "legacy" = "auto") {
  const home = mkdtempSync(join(tmpdir(), "moondust-"));
  const env = { MOONDUST_HOME: home, MOONDUST_AUDIO: "none" };
  const capabilities = { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: [MEDIA_TYPE] } } };
  const client = new Client({ name: "panel-test", version: "1" }, { capabilities, versionNegotiation: { mode } });
  await client.connect(new StdioClientTransport({ command: COMMAND, args: ["mcp"], env }));
  const { tools } = await client.listTools();
  const uiOf = (name: string) =>
    tools.find((tool) => tool.name === name)?._meta?.ui as { resourceUri?: string; visibility?: string[] } | undefined;

  const hostScript = buildSync({ entryPoints: ["panel-host.ts"], bundle: true, write: false }).outputFiles[0].text;
  let pageText = "";
  const site = createServer(({ url }, response) => {
    const policy = url === "/panel" ? { "Content-Security-Policy": DEFAULT_POLICY } : {};
    response.writeHead(200, { "Content-Type": "text/html; charset=utf-8", ...policy });
    response.end(url === "/panel" ? pageText : "<!DOCTYPE html><body style='margin: 0'>");
  }).listen(0, "127.0.0.1");
  await once(site, "listening");

  const page = await browser.newPage({ viewport: { width: 720, height: 800 } });
  /** Script errors, breaches of the content policy, and anything that the page tried to load. */
  const faults: string[] = [];
  const toldToModel: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || /^data:/.test(request.url()) || faults.push(request.url()));
  await page.exposeFunction("tellModel", (params: unknown) => toldToModel.push(JSON.stringify(params)));
  await page.exposeFunction("callServer", (params: { name: string; arguments?: Arguments }) => {
    assert.deepEqual(uiOf(params.name)?.visibility, ["app"]);
    return client.callTool(params);
  });
  context.after(async () => {
    await Promise.all([page.close(), client.close()]);
    site.close();
    rmSync(home, { recursive: true });
    assert.deepEqual(faults, []);
  });

  const textOf = (result: { content: { type: string; text?: string }[] }) => result.content.map((it) => it.text).join("\n");
  return {
    home,
    page,
    toldToModel,
    panel: page.frameLocator("iframe"),

    /** Runs the command beside the server, and gives what it printed. */
    run: (...args: string[]) => execFileSync(COMMAND, args, { env, encoding: "utf8" }),

    /** Calls a tool that must succeed, and gives its text. */
    async call(name: string, args: Arguments = {}): Promise<string> {
      const result = await client.callTool({ name, arguments: args });
      assert.ok(!result.isError, textOf(result));
      return textOf(result);
    },

    /** Calls a tool as the model would, shows its panel, and gives the text that the model gets. */
    async show(name: string, args: Arguments, theme: "light" | "dark" = "light"): Promise<string> {
      const uri = uiOf(name)?.resourceUri ?? assert.fail(`${name} has no panel`);
      const [resource] = (await client.readResource({ uri })).contents;
      assert.equal(resource.mimeType, MEDIA_TYPE);
      pageText = "text" in resource ? resource.text : assert.fail("the page is not text");
      const result = await client.callTool({ name, arguments: args });
      assert.ok(JSON.stringify(result).length < 20_000, "only text reaches the model");
      await page.goto(`http://127.0.0.1:${(site.address() as AddressInfo).port}/`);
      await page.addScriptTag({ content: hostScript });
      await page.evaluate((sent) => showPanel(...(JSON.parse(sent) as Parameters<typeof showPanel>)), JSON.stringify([args, result, theme]));
      await page.frameLocator("iframe").getByText("Working…").waitFor({ state: "detached" });
      return textOf(result);
    },
  };
}

export type Chat = Awaited<ReturnType<typeof startChat>>;
