// Asks each real client for its tab's title, switches, and asks again with the same set-up.
const { execFileSync } = require("node:child_process");
const path = require("node:path");
const { chromium } = require("playwright-core");
const puppeteer = require("puppeteer-core");
const CDP = require("chrome-remote-interface");
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const program = process.argv[2];
const bp = (...args) => execFileSync(program, args, { encoding: "utf8", stdio: "pipe" }).trim();

async function main() {
  const url = bp("cdp-url", "--follow");
  const mcp = new Client({ name: "follow", version: "1" });
  const server = path.join(process.env.NODE_PATH, "@playwright/mcp/cli.js");
  // It is told of the switchboard by bp exec's variables alone.
  await mcp.connect(new StdioClientTransport({ command: program, args: ["exec", "--follow", "--", process.execPath, server], env: process.env, cwd: process.env.BP_HOME }));

  // Each stays connected, so that the switch has something to move.
  const clients = {
    "playwright-mcp": async () => {
      for (const giveUp = Date.now() + Number(process.env.PATIENCE_MS); ; ) {
        const reply = JSON.stringify(await mcp.callTool({ name: "browser_tabs", arguments: { action: "list" } }));
        const title = /\[(in \w+)\]/.exec(reply)?.[1];
        if ((title && !seen["playwright-mcp"].includes(title)) || Date.now() >= giveUp) return title ?? reply;
      }
    },
    playwright: async () => (await chromium.connectOverCDP(url)).contexts()[0].pages()[0].title(),
    puppeteer: async () => (await (await puppeteer.connect({ browserURL: url, defaultViewport: null })).pages())[0].title(),
    "chrome-remote-interface": async () => {
      const client = await CDP({ host: "127.0.0.1", port: new URL(url).port });
      return (await client.Runtime.evaluate({ expression: "document.title" })).result.value;
    },
  };
  const seen = {};
  const ask = async () => {
    for (const [name, title] of Object.entries(clients)) (seen[name] ??= []).push(await title());
  };

  await ask();
  bp("switch", "b");
  await ask();
  bp("add", "new", "--port", process.env.NEW_PORT);
  bp("start", "new");
  const fresh = await CDP({ host: "127.0.0.1", port: process.env.NEW_PORT });
  await fresh.Runtime.evaluate({ expression: "document.title = 'in new'" });
  bp("switch", "new");
  await ask();

  for (const [name, titles] of Object.entries(seen)) console.log(`${name}: ${titles.join(", ")}`);
  await mcp.close();
  process.exit(0);
}

main();
