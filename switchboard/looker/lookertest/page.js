/**
 * Behaves as a report does: it calls through XMLHttpRequest with a token, loads
 * a chart once it is in view, skips some schemas and never lets the network idle.
 * @param {{reportId: string, token: string, charts: {body: string, sourceId: string, belowFold: boolean, lateMs: number}[]}} setup
 */
async function showReport({ reportId, token, charts }) {
  /** @type {(name: string, body: string) => Promise<string>} */
  const call = (name, body) =>
    new Promise((resolve) => {
      const request = new XMLHttpRequest();
      request.open("POST", `/u/0/${name}?appVersion=20260526_0400`);
      request.setRequestHeader("Content-Type", "application/json");
      request.setRequestHeader("X-RAP-XSRF-TOKEN", token);
      request.onloadend = () => resolve(request.responseText);
      request.send(body);
    });

  setInterval(() => fetch("/heartbeat"), 100);
  await Promise.all(["getReport", "getClaimedDatasources"].map((name) => call(name, JSON.stringify({ reportId }))));
  for (const chart of charts) {
    if (chart.lateMs) await new Promise((resolve) => setTimeout(resolve, chart.lateMs));
    const box = document.createElement("pre");
    box.style.cssText = `height: 40px; overflow: hidden; margin: ${chart.belowFold ? 2000 : 0}px 0`;
    document.querySelector("main")?.append(box);
    new IntersectionObserver(async (entries, observer) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      if (chart === charts[0]) call("getSchema", JSON.stringify({ datasourceId: chart.sourceId }));
      box.textContent = await call("batchedDataV2", chart.body);
    }).observe(box);
  }
}
