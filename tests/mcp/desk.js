// A working folder with the portal fixture in it, and an agent that works it through the official client.
'use strict';
const assert = require('node:assert/strict');
const {spawnSync} = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const {Client} = require('@modelcontextprotocol/sdk/client/index.js');
const {StdioClientTransport} = require('@modelcontextprotocol/sdk/client/stdio.js');

const program = path.resolve(process.env.STILLCLICK || path.join(__dirname, '../../build/stillclick'));
const fixtures = path.join(__dirname, '../../fixtures');
const secrets = {PASSWORD: 'tr0ub4dor&3', TOKEN: 'Zanzibar7741'};

/** Waits for a condition that no event tells of. */
async function until(holds, interval = 20) {
    const deadline = Date.now() + 30000;
    while (!await holds()) {
        assert.ok(Date.now() < deadline, `timed out waiting for ${holds}`);
        await new Promise(resolve => setTimeout(resolve, interval));
    }
}

class Agent {
    constructor(client) {
        this.client = client;
        this.replies = [];
    }

    static async connect(args, cwd) {
        const client = new Client({name: 'tests', version: '1'});
        const env = {...process.env, ...secrets};
        await client.connect(new StdioClientTransport({command: program, args: ['mcp', ...args], cwd, env}));
        await client.listTools();  // from here on the client holds each result to its schema
        return new Agent(client);
    }

    /** Gives the structured result, with `image` if there is one. */
    async attempt(name, args = {}, options = {}) {
        const result = await this.client.callTool({name, arguments: args}, undefined, options);
        const reply = result.structuredContent;
        assert.deepEqual(JSON.parse(result.content[0].text), reply);
        assert.equal(result.isError, 'reason' in reply);
        this.replies.push(result.content[0].text);
        if (reply.elements) this.seen = reply;
        return {...reply, image: result.content[1] && Buffer.from(result.content[1].data, 'base64')};
    }

    async call(name, args) {
        const reply = await this.attempt(name, args);
        assert.equal(reply.reason, undefined, reply.message);
        return reply;
    }

    element(text) {
        const found = this.seen.elements.find(element => element.text === text);
        assert.ok(found, `no "${text}" in ${JSON.stringify(this.seen.elements)}`);
        return found;
    }

    on(text, action = 'click', more = {}) {
        return {revision: this.seen.revision, action, element: this.element(text).id, ...more};
    }

    click(label) { return this.call('act', this.on(label)); }

    type(label, text) { return this.call('act', this.on(label, 'type', {text})); }

    async refused(reason, args, tool = 'act') {
        const reply = await this.attempt(tool, args);
        assert.equal(reply.reason, reason, reply.message);
        assert.ok(!reply.sent);
        return reply;
    }

    async logIn(password = '${PASSWORD}') {
        await this.call('observe');
        await this.type('User', 'alice');
        await this.type('Password', password);
        return this.click('Log in');
    }
}

class Desk {
    /** All that it makes ends with the test. */
    constructor(test, ...settings) {
        this.root = fs.mkdtempSync(path.join(os.tmpdir(), 'stillclick-mcp-'));
        this.folder = path.join(this.root, 'work');
        fs.mkdirSync(this.folder);
        this.endings = [];
        this.app = [path.join(fixtures, 'portal.py'), this.outside('log'), '--orders', this.outside('orders'),
            `@${this.outside('settings')}`];
        this.set(...settings);
        test.after(async () => {
            for (const end of this.endings.reverse()) await end();
            fs.rmSync(this.root, {recursive: true});
        });
    }

    outside(name) { return path.join(this.root, name); }

    inside(name) { return path.join(this.folder, name); }

    /** The fixture's options from its next start on. */
    set(...settings) { fs.writeFileSync(this.outside('settings'), settings.join(' ')); }

    /** Has the app change a label by itself. */
    async order(change) {
        fs.writeFileSync(this.outside('draft'), change);
        fs.renameSync(this.outside('draft'), this.outside('orders'));
        await until(() => !fs.existsSync(this.outside('orders')));
    }

    /** What the app has received since the last call. */
    received() {
        const log = this.outside('log');
        const lines = fs.existsSync(log) ? fs.readFileSync(log, 'utf8').trim().split('\n') : [];
        fs.rmSync(log, {force: true});
        return lines;
    }

    async agent(options = [], app = this.app) {
        const offered = options.includes('--secret') ? [] : Object.keys(secrets).flatMap(name => ['--secret', name]);
        const agent = await Agent.connect([...offered, ...options, '--', ...app], this.folder);
        this.endings.push(() => agent.client.close());
        return agent;
    }

    /** Runs a command of stillclick that must succeed, and gives its output. */
    run(...args) {
        const ended = spawnSync(program, args, {cwd: this.folder, env: {...process.env, ...secrets}, encoding: 'utf8'});
        assert.equal(ended.status, 0, ended.stdout + ended.stderr);
        return ended.stdout;
    }
}

module.exports = {Agent, Desk, fixtures, program, secrets, until};
