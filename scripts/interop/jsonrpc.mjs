import assert from 'node:assert/strict';
import net from 'node:net';
import openrpc from '@open-rpc/schema-utils-js';
import { createMessageConnection, SocketMessageReader, SocketMessageWriter } from 'vscode-jsonrpc/node';

const socket = net.connect(process.env.CRUMBS_SOCKET);
const crumbs = createMessageConnection(new SocketMessageReader(socket), new SocketMessageWriter(socket));
const changed = new Promise((resolve) => crumbs.onNotification('changed', resolve));
crumbs.listen();

assert.equal((await crumbs.sendRequest('show', { id: 't-a' })).title, 'Crème brûlée');
assert.equal(await crumbs.sendRequest('phase.last_verdict', { id: 't-a' }), null);
await assert.rejects(crumbs.sendRequest('show', { id: 't-z' }), (error) => error.data.kind === 'not_found');
await crumbs.sendRequest('subscribe');
const waited = crumbs.sendRequest('wait', { ready: true, label: 'js' });
await crumbs.sendNotification('create', { id: 't-js', title: '日本語 🍞', label: ['js'] });
assert.deepEqual((await changed).became_ready, ['t-js']);
assert.equal((await waited)[0].title, '日本語 🍞');
console.log('ok  vscode-jsonrpc');

const document = await crumbs.sendRequest('rpc.discover');
assert.equal(openrpc.validateOpenRPCDocument(document), true);
console.log(`ok  OpenRPC's validator (${document.methods.length} methods)`);
socket.destroy();
