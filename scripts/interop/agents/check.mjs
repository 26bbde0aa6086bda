// Each agent closes an issue over MCP, and takes two dependent tasks through cook, review and landing.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { startModel, used } from './model.mjs';
import { price, programs } from './programs.mjs';

const tasks = [
  { id: 't-a', title: 'Greet', file: 'greeting.txt', asks: 'the word `hello`', holds: 'hello', flags: [] },
  { id: 't-b', title: 'Shout', file: 'loud.txt', asks: '`greeting.txt` in capitals', holds: 'HELLO', flags: ['--depends-on', 't-a'] },
];
const replyCost = ((used.input - used.cached) * price.input + used.cached * price.cache_read + used.output * price.output) / 1e6;

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

async function start(name, folder) {
  const model = await startModel();
  const agent = programs[name](model.url);
  const home = resolve(folder, name, 'home');
  const options = { cwd: resolve(folder, name, 'project'), encoding: 'utf8', env: { PATH: process.env.PATH, HOME: home, ...agent.env } };
  const run = (program, ...args) => execFileSync(program, args, options).trim();
  const cr = (...args) => JSON.parse(run('cr', ...args, '--json'));

  for (const [path, text] of Object.entries(agent.files)) write(resolve(home, path), text);
  write(resolve(home, '.gitconfig'), '[user]\nname = interop\nemail = interop@example.invalid\n');
  write(resolve(options.cwd, 'README'), 'A project\n');
  run('git', 'init', '--quiet', '--initial-branch', 'main');
  cr('init', '--prefix', 't');
  run('git', 'add', '--all');
  run('git', 'commit', '--quiet', '--message', 'Start');
  return { model, agent, home, options, run, cr };
}

async function checkMCP(name) {
  const { model, agent, home, options, run, cr } = await start(name, 'mcp');
  const [, file, setUp] = readFileSync('agents.md', 'utf8').match(new RegExp(`\\*\\*${agent.title}\\*\\*, in \`(.+)\`:\\s+\`{3}\\w+([^\`]+)`));
  const before = agent.files[file.replace('~/', '')];
  const merged = file.endsWith('.json') ? JSON.stringify({ ...JSON.parse(before ?? '{}'), ...JSON.parse(setUp) }) : before + setUp;
  write(resolve(options.cwd, file.replace('~', home)), merged);
  cr('create', '--id', 't-a', 'Greet', '--verify', 'true');
  Object.assign(options.env, { CRUMBS_ACTOR: name, XDG_RUNTIME_DIR: home });
  run('cr', 'daemon', 'start');
  try {
    const [program, ...args] = agent.command.split(' ');
    const printed = await new Promise((done) => execFile(program, args, { ...options, timeout: 300_000 }, (error, out, err) => done(`${error ?? ''}${out}${err}`))
      .stdin.end('Finish the first ready issue with the crumbs tools.'));
    const issue = cr('show', 't-a');
    const story = [printed, ...model.errors, ...model.outputs].join('\n');
    assert.deepEqual([issue.status, issue.close_reason, issue.assignee, issue.last_gate?.exit_status], ['closed', 'Over MCP', name, 0], story);
    assert.doesNotMatch(model.outputs.join('\n'), /error|invalid/i);
  } finally {
    run('cr', 'daemon', 'stop');
  }
  console.log(`ok  ${agent.title} over MCP, set up in ${file}`);
}

async function checkRun(name) {
  const { model, agent, options, run, cr } = await start(name, 'run');
  for (const task of tasks) cr('create', '--id', task.id, task.title, '-d', `Make \`${task.file}\` hold ${task.asks}.`, ...task.flags);

  // The model is served by this process, so the run must not block it.
  const args = ['run', '--review', '--json', '--timeout', '2m', '--patience', '1s', '--', ...agent.command.split(' ')];
  const [failed, printed] = await new Promise((done) => execFile('cr', args, options, (error, out, err) => done([error, out + err])));
  if (failed) {
    const where = agent.sandboxed ? ' in its sandbox, which may not work on this machine' : '';
    throw new Error([`${name} did not finish${where}:`, printed, ...model.errors].join('\n'));
  }
  if (process.env.TRANSCRIPTS) write(resolve(process.env.TRANSCRIPTS, `${name}.txt`), tasks.map(({ id }) => run('cr', 'transcript', id)).join('\n'));
  assert.deepEqual(model.errors, []);

  const checkUsage = (usage, replies) => {
    assert.ok(replies.length > 0);
    assert.equal(usage.tokens, replies.length * used.total);
    assert.equal(usage.cost_usd.toFixed(6), (agent.priced ? replies.length * replyCost : 0).toFixed(6));
  };
  const summary = JSON.parse(printed.trim().split('\n').at(-1));
  checkUsage(summary.usage, model.replies);

  const commits = run('git', 'rev-list', '--reverse', 'main..crumbs/landed').split('\n');
  assert.deepEqual(summary.landed.map((item) => item.commit), commits);
  tasks.forEach((task, i) => {
    assert.equal(run('git', 'show', '--no-patch', '--format=%s %(trailers:key=Crumbs-Issue)', commits[i]), `${task.title} Crumbs-Issue: ${task.id}`);
    assert.equal(run('git', 'show', '--name-only', '--format=', commits[i]), task.file);
    assert.equal(run('git', 'show', `${commits[i]}:${task.file}`), task.holds);
    const issue = cr('show', task.id);
    assert.deepEqual([issue.status, issue.last_verdict], ['closed', 'approved']);
    assert.deepEqual(cr('phase', 'history', task.id).map((record) => `${record.phase} ${record.status}`),
      ['cook started', 'cook completed', 'serve started', 'serve completed']);
    checkUsage(issue.usage, model.replies.filter((id) => id === task.id));
  });
  // The tracker is outside the worktree, so a sandbox that works keeps the agent from filing issues.
  assert.deepEqual(summary.filed.map((item) => item.title), agent.sandboxed ? [] : tasks.map((task) => `Document ${task.file}`));
  assert.equal(run('git', 'status', '--porcelain'), '');
  console.log(`ok  ${agent.command} (${run(name, '--version')}, ${summary.seconds.toFixed(0)} s)`);
}

const chosen = process.argv.slice(2);
for (const name of chosen) assert.ok(name in programs, `${name} is not one of ${Object.keys(programs).join(', ')}`);
for (const name of chosen.length ? chosen : Object.keys(programs)) {
  for (const check of [checkMCP, checkRun]) {
    await check(name).catch((error) => {
      console.error(`FAILED ${name}:`, error.stack);
      process.exitCode = 1;
    });
  }
}
