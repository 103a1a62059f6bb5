// Has each real client load a site and read its title, through each address. The clients work at the same time.
const { execFile } = require("node:child_process");
const path = require("node:path");
const { promisify } = require("node:util");
const { chromium } = require("playwright-core");
const puppeteer = require("puppeteer-core");
const CDP = require("chrome-remote-interface");
const chrome = require("selenium-webdriver/chrome");
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const [site, ...addresses] = process.argv.slice(2);
const installed = (file) => path.join(process.env.NODE_PATH, file);

async function callMCP(args, name, toolArguments) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: process.env, cwd: process.env.HOME, stderr: "ignore" }));
  const reply = JSON.stringify(await client.callTool({ name, arguments: toolArguments }, undefined, { timeout: 120_000 }));
  await client.close();
  return reply.includes(toolArguments.url) && reply.includes("the site") ? "the site" : reply;
}

/** Playwright MCP reads the title of every tab, and fails if one closes just then. */
const atTheEnd = [];

const clients = {
  async playwright(address) {
    const browser = await chromium.connectOverCDP(address, { timeout: 120_000 });
    const page = await browser.contexts()[0].newPage();
    await page.goto(site);
    const title = await page.title();
    await browser.close();
    return title;
  },
  async puppeteer(address) {
    const browser = await puppeteer.connect({ browserURL: address });
    const page = await (await browser.createBrowserContext()).newPage();
    await page.goto(site);
    const title = await page.title();
    atTheEnd.push(() => page.browserContext().close().then(() => browser.disconnect()));
    return title;
  },
  async "chrome-remote-interface"(address) {
    const { port } = new URL(address);
    const client = await CDP({ port, host: "127.0.0.1", target: await CDP.New({ port, host: "127.0.0.1" }) });
    await client.Page.enable();
    await Promise.all([client.Page.loadEventFired(), client.Page.navigate({ url: site })]);
    let title = "";
    while (!title) title = (await client.Runtime.evaluate({ expression: "document.title" })).result.value;
    await client.close();
    return title;
  },
  "playwright-mcp": (address) =>
    callMCP([installed("@playwright/mcp/cli.js"), "--cdp-endpoint", address], "browser_tabs", { action: "new", url: site + "/playwright-mcp" }),
  "chrome-devtools-mcp": (address) =>
    callMCP([installed(".bin/chrome-devtools-mcp"), "--no-usage-statistics", "--no-performance-crux", "--browser-url", address], "new_page", { url: site + "/devtools-mcp", timeout: 120_000 }),
  async "agent-browser"(address) {
    // Without --pin-tab, it moves to each tab that another client opens.
    const run = (...args) => promisify(execFile)(process.execPath, [installed(".bin/agent-browser"), "--pin-tab", "--cdp", new URL(address).port, ...args]);
    try {
      await run("tab", "new", site);
      await run("wait", "input");
      return (await run("get", "title")).stdout.trim();
    } finally {
      await run("close");
    }
  },
  async selenium(address) {
    const service = new chrome.ServiceBuilder(process.env.CHROMEDRIVER).build();
    const driver = chrome.Driver.createSession(new chrome.Options().debuggerAddress(new URL(address).host), service);
    try {
      await driver.switchTo().newWindow("tab");
      await driver.get(site);
      return await driver.getTitle();
    } finally {
      await service.kill();
    }
  },
};

async function report(name) {
  const titles = [];
  for (const address of addresses) titles.push(await clients[name](address).catch((error) => error.stack));
  console.log(`${name}: ${titles.join(", ")}`);
}

Promise.all(Object.keys(clients).map(report))
  .then(() => Promise.all(atTheEnd.map((finish) => finish())))
  .then(() => process.exit(0));
