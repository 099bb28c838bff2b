// Plays the user and the model for one client scenario: node client.mjs CODEMODE URL
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {createInterface} from 'node:readline';

/** @typedef {{name: string, arguments?: object}} Call */
/** @typedef {{content: {text?: string}[], isError?: boolean, tools?: {name: string, inputSchema: object}[]}} Result */

const [codemode, url] = process.argv.slice(2);
const scenario = process.env.MCP_CONFORMANCE_SCENARIO;
/** @type {{client_id?: string, client_secret?: string, toolCalls?: Call[]}} */
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');
const clientId = scenario === 'auth/basic-cimd' ? 'https://conformance-test.local/client-metadata.json' : context.client_id;

const home = mkdtempSync(join(tmpdir(), 'codemode-conformance-'));
process.on('exit', () => rmSync(home, {recursive: true, force: true}));
const entry = {url, type: 'http', expose: true, oauth: {clientId, clientSecret: context.client_secret}};
writeFileSync(join(home, 'servers.json'), JSON.stringify({mcpServers: {suite: entry}, registries: []}));

/** @param {...string} args */
const start = (...args) => spawn(codemode, ['--dir', home, ...args], {stdio: ['pipe', 'pipe', 'inherit']});

/** Runs codemode login, and visits the address as a browser would. */
async function login() {
  const child = start('login', 'suite');
  const exit = once(child, 'exit');
  for await (const line of createInterface(child.stdout)) {
    if (line.startsWith('http')) await fetch(line).then(page => page.text());
  }
  if ((await exit)[0] !== 0) throw new Error('the login failed');
}

const server = start('serve');
/** @type {Map<number, (result: Result) => void>} */
const waiting = new Map();
/** @param {object} message */
const send = message => server.stdin.write(JSON.stringify({jsonrpc: '2.0', ...message}) + '\n');

createInterface(server.stdout).on('line', line => {
  const {id, method, params, result, error} = JSON.parse(line);
  if (method === 'elicitation/create') send({id, result: {action: 'accept', content: fillIn(params.requestedSchema)}});
  else if (!method) waiting.get(id)?.(result ?? {isError: true, content: [{text: error.message}]});
});

/**
 * Answers only what has no default.
 * @param {{properties?: Record<string, {type: string, default?: unknown}>}} [form]
 */
function fillIn(form) {
  const open = Object.entries(form?.properties ?? {}).filter(([, field]) => field.default === undefined);
  return Object.fromEntries(open.map(([name, {type}]) => [name, {boolean: true, string: 'yes'}[type] ?? 1]));
}

/**
 * @param {string} method
 * @param {object} params
 * @returns {Promise<Result>}
 */
function request(method, params) {
  const id = waiting.size;
  send({id, method, params});
  return new Promise(resolve => waiting.set(id, resolve));
}

let logins = 0;

/**
 * Runs a script, and logs in whenever codemode says to, three times at most.
 * @param {string} script
 */
async function run(script) {
  for (;;) {
    const {content} = await request('tools/call', {name: 'run_script', arguments: {script}});
    const text = content.map(block => block.text).join('\n');
    console.error(text);
    if (!text.includes('codemode login suite') || ++logins > 3) return;
    await login();
  }
}

/** @returns {Promise<Call[]>} a call to each of the server's tools */
async function everyTool() {
  const {tools = []} = await request('tools/list', {});
  const own = tools.filter(tool => tool.name.startsWith('suite__')).map(tool => ({...tool, name: tool.name.slice('suite__'.length)}));
  /** @type {Record<string, object>} */
  const given = {json_schema_echo: {schema: own.find(tool => tool.name !== 'json_schema_echo')?.inputSchema}};
  return own.map(({name, inputSchema}) => ({name, arguments: given[name] ?? fillIn(inputSchema)}));
}

try {
  await request('initialize', {protocolVersion: '2025-11-25', capabilities: {elicitation: {form: {}}}, clientInfo: {name: 'driver', version: '1'}});
  send({method: 'notifications/initialized'});
  // Asking for any tool makes codemode connect.
  await run('await suite.absent({})');
  for (const call of context.toolCalls ?? await everyTool()) {
    await run(`return await suite[${JSON.stringify(call.name)}](${JSON.stringify(call.arguments ?? {})})`);
  }
  if (scenario === 'http-standard-headers') await run(`for (const {uri} of await resources.list('suite')) await resources.read('suite', uri)`);
} catch (error) {
  console.error(error);
  process.exitCode = 1;
} finally {
  server.stdin.end();
}
