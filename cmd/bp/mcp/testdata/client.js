// A client on the official TypeScript SDK. It runs the server that its arguments
// name, makes one call for each line of its input, and prints each result as a line.
const readline = require("node:readline");
const { pathToFileURL } = require("node:url");
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
const { ListRootsRequestSchema } = require("@modelcontextprotocol/sdk/types.js");

async function main([command, ...args]) {
  const root = process.env.CLIENT_ROOT;
  const client = new Client({ name: "test", version: "1" }, { capabilities: root ? { roots: {} } : {} });
  if (root) client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(root).href }] }));
  const transport = new StdioClientTransport({ command, args, env: process.env });
  await client.connect(transport);
  await client.listTools();
  // The SDK drops progress that it reads together with the result, so it is taken from the transport.
  let progress = [];
  const deliver = transport.onmessage;
  transport.onmessage = (message, extra) => {
    if (message.method === "notifications/progress") progress.push(message.params);
    deliver(message, extra);
  };
  console.log(transport.pid);
  for await (const line of readline.createInterface({ input: process.stdin })) {
    progress = [];
    const result = await client.callTool(JSON.parse(line), undefined, { onprogress: () => {}, resetTimeoutOnProgress: true });
    console.log(JSON.stringify({ result, progress }));
  }
  await client.close();
}

main(process.argv.slice(2));
