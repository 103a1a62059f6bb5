// Saving a file that the page has made, where the browser would show it in a viewer.

/** @type {AbortController | undefined} */
let savingBlobs;

/** @param {string} url */
function saveBlob(url) {
  const link = document.createElement("a");
  link.href = url;
  link.download = "";
  link.click();
  return true;
}

/** Until showBlobs, a navigation of this document to a blob is a download. */
function saveBlobs() {
  showBlobs();
  savingBlobs = new AbortController();
  const signal = AbortSignal.any([savingBlobs.signal, AbortSignal.timeout(10 * 60_000)]);
  /** @param {Event} event */
  const redirect = (event) => {
    const { url } = Reflect.get(event, "destination");
    if (!url.startsWith("blob:") || Reflect.get(event, "downloadRequest") !== null) return;
    event.preventDefault();
    saveBlob(url);
  };
  pageNavigation?.addEventListener("navigate", redirect, { signal });
  return {};
}

function showBlobs() {
  savingBlobs?.abort();
  return true;
}
