// Has two real clients ask a site who is signed in, and then close the browser as they would their own.
const { chromium } = require("playwright-core");
const puppeteer = require("puppeteer-core");

const [site, port, switchboard] = process.argv.slice(2);

async function main() {
  const first = await chromium.connectOverCDP(port, { timeout: 120_000 });
  const page = await first.contexts()[0].newPage();
  await page.goto(site + "/who");
  console.log("playwright:", await page.innerText("body"));
  await first.close();

  const second = await puppeteer.connect({ browserURL: switchboard, defaultViewport: null });
  const other = await second.newPage();
  await other.goto(site + "/who");
  console.log("puppeteer:", await other.evaluate("document.body.innerText"));
  await second.close();
}

main();
