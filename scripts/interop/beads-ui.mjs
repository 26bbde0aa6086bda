// beads-ui's own server runs the shim, and this asks it what its page would.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import WebSocket from 'ws';

const cwd = resolve(import.meta.dirname, 'beads-ui');
const env = { PATH: process.env.PATH, HOME: cwd, BD_BIN: process.env.SHIM, CRUMBS_NO_DAEMON: '1' };
const cr = (...args) => JSON.parse(execFileSync('cr', [...args, '--json'], { cwd, env }));
mkdirSync(cwd);
cr('init', '--prefix', 't');
cr('create', '--id', 't-e', 'Epic', '--type', 'epic');
for (const title of ['Done', 'Started', 'Free']) cr('create', title, '--parent', 't-e', '--deliverables', 'A form');
cr('create', 'Waiting', '--parent', 't-e', '--depends-on', 't-e.2');
cr('close', 't-e.1');
cr('claim', 't-e.2');

const probe = createServer().listen(0, '127.0.0.1');
await once(probe, 'listening');
const { port } = probe.address();
await once(probe.close(), 'close');
const server = spawn('node', [resolve(import.meta.dirname, 'node_modules/beads-ui/server/index.js'), '--port', port], { cwd, env, stdio: ['ignore', 'ignore', 'inherit'] });
process.on('exit', () => server.kill());

async function connect() {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`);
  return once(socket, 'open').then(() => socket, (error) => {
    if (server.exitCode !== null) throw error;
    return setTimeout(50).then(connect);
  });
}
const socket = await connect();

// ask returns a request's reply, or for a subscription the issues of its snapshot.
let requests = 0;
async function ask(type, payload) {
  const id = `request-${requests++}`;
  const messages = on(socket, 'message');
  socket.send(JSON.stringify({ id, type, payload }));
  let issues;
  for await (const [data] of messages) {
    const message = JSON.parse(data);
    if (message.type === 'snapshot' && message.payload.id === payload.id) issues = message.payload.issues;
    if (message.id !== id) continue;
    assert.ok(message.ok, `${type}: ${JSON.stringify(message.error)}`);
    return issues ?? message.payload;
  }
}
const list = (type, params) => ask('subscribe-list', { id: type, type, params });

const lists = {
  'all-issues': ['t-e', 't-e.2', 't-e.3', 't-e.4'], 'ready-issues': ['t-e', 't-e.3'], 'blocked-issues': ['t-e.4'],
  'in-progress-issues': ['t-e.2'], 'closed-issues': ['t-e.1'], epics: ['t-e'],
};
for (const [type, ids] of Object.entries(lists)) assert.deepEqual((await list(type)).map(({ id }) => id).sort(), ids, type);
const [epic] = await list('epics');
assert.deepEqual([epic.closed_children, epic.total_children], [1, 4]);
assert.equal((await list('issue-detail', { id: 't-e' }))[0].dependents.length, 4);

const id = 't-e.3';
const [{ description }] = await list('issue-detail', { id });
const texts = { title: 'Edited', description: `Why\n\n${description}`, acceptance: 'It works', notes: '-n', design: 'How' };
for (const [field, value] of Object.entries(texts)) await ask('edit-text', { id, field, value });
await ask('update-priority', { id, priority: 0 });
await ask('update-assignee', { id, assignee: 'ann' });
await ask('update-status', { id, status: 'in_progress' });
for (const [type, label] of [['label-add', 'ui'], ['label-add', 'old'], ['label-remove', 'old']]) await ask(type, { id, label });
for (const [type, b] of [['dep-add', 't-e.2'], ['dep-add', 't-e.4'], ['dep-remove', 't-e.2']]) await ask(type, { a: id, b });
await ask('add-comment', { id, text: 'Seen' });
assert.equal((await ask('get-comments', { id }))[0].text, 'Seen');
const issue = cr('show', id);
assert.deepEqual(
  [issue.title, issue.description, issue.acceptance_criteria, issue.notes, issue.design, issue.priority, issue.assignee, issue.status, issue.labels, issue.blocked_by],
  ['Edited', 'Why', ['It works'], '-n', 'How', 0, 'ann', 'in_progress', ['ui'], ['t-e.4']],
);

await ask('create-issue', { title: 'New', type: 'bug', priority: 1, description: 'Found' });
const [bug] = cr('list', '--type', 'bug');
await ask('delete-issue', { id: bug.id });
assert.equal(cr('show', bug.id).status, 'tombstone');
console.log(`ok  beads-ui (${Object.keys(lists).length} lists, ${requests} requests)`);
process.exit();
