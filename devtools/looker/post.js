/**
 * Sends one call as the page would, with its cookies. The browser drops the
 * headers that only it may set.
 * @param {string} url
 * @param {Record<string, string>} headers
 * @param {string} body
 * @param {number} maxBytes
 * @returns {Promise<{status: number, body?: string, redirected?: boolean, tooLarge?: boolean}>}
 */
async function post(url, headers, body, maxBytes) {
  try {
    // Following a redirect would hand the token to wherever it leads.
    const response = await fetch(url, { method: "POST", credentials: "include", redirect: "manual", headers, body });
    const status = response.status;
    if (status !== 200) return { status, redirected: response.type === "opaqueredirect" };
    const bytes = await response.arrayBuffer();
    if (bytes.byteLength > maxBytes) return { status, tooLarge: true };
    return { status, body: new TextDecoder().decode(bytes) };
  } catch {
    return { status: 0 };
  }
}
