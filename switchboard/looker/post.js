/**
 * Sends one call as the page would, with its cookies. The browser drops the
 * headers that only it may set.
 * @param {string} url
 * @param {Record<string, string>} headers
 * @param {string} body
 * @returns {Promise<Blob | number>} the reply, or else its HTTP status, or 0 if none came
 */
async function post(url, headers, body) {
  try {
    // Following a redirect would hand the token to wherever it leads.
    const response = await fetch(url, { method: "POST", credentials: "include", redirect: "manual", headers, body });
    if (response.type === "opaqueredirect") return 302;
    if (response.status !== 200) return response.status;
    // Without a type, the browser hands the bytes over untouched.
    return (await response.blob()).slice();
  } catch {
    return 0;
  }
}
