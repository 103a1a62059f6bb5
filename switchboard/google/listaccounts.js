// Runs in an empty page of accounts.google.com, and makes the request that Chromium makes.
fetch("/ListAccounts?gpsia=1&source=ChromiumBrowser&json=standard&laf=b64bin", {
  method: "POST",
  headers: { "Content-Type": "application/x-www-form-urlencoded" },
  body: " ",
  redirect: "error",
})
  .then(async (reply) => ({ status: reply.status, body: await reply.text() }))
  .catch(() => ({ status: 0 }));
