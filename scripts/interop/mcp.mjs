import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

execFileSync('cr', ['create', '--id', 't-gate', 'Gated', '--verify', 'test -e done']);
const client = new Client({ name: 'interop', version: '1' });
await client.connect(new StdioClientTransport({ command: 'crumbsd', args: ['mcp'], env: process.env }));
const call = async (name, input) => (await client.callTool({ name, arguments: input })).content[0].text;

const { tools } = await client.listTools();
assert.equal(JSON.parse(await call('claim', { id: 't-gate' })).status, 'in_progress');
assert.match(await call('close', { id: 't-gate' }), /^verify_failed/);
assert.match(await call('update', { id: 't-gate', verify: 'true' }), /^refused/);
execFileSync('touch', ['done']);
assert.equal(JSON.parse(await call('close', { id: 't-gate' })).closed[0].status, 'closed');
await client.close();
console.log(`ok  the TypeScript MCP SDK (${tools.length} tools)`);
