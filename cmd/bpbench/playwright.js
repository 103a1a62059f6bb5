// A Playwright script of the usual kind: node playwright.js CDP_URL PAGE_URL
const { chromium } = require("playwright-core");

(async () => {
  const browser = await chromium.connectOverCDP(process.argv[2]);
  const page = await browser.contexts()[0].newPage();
  await page.goto(process.argv[3]);
  for (let i = 0; i < 20; i++) {
    await page.fill("input", `word ${i}`);
    await page.click("button");
    if ((await page.textContent("output")) !== `word ${i}`) throw new Error("the click was lost");
  }
  await page.screenshot();
  await page.close();
  await browser.close();
})();
