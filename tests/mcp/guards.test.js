// What an agent is refused, and what it is never told.
'use strict';
const assert = require('node:assert/strict');
const {spawn, spawnSync} = require('node:child_process');
const {once} = require('node:events');
const fs = require('node:fs');
const {test} = require('node:test');
const {Agent, Desk, secrets, until} = require('./desk.js');

/** What an OCR program of its own reads in the pictures. */
function wordsIn(desk, pictures) {
    const names = pictures.map((_, index) => desk.outside(`${index}.png`));
    names.forEach((name, index) => fs.writeFileSync(name, pictures[index]));
    spawnSync('convert', [...names, '-append', '-resize', '200%', '-threshold', '55%', desk.outside('all.png')]);
    const env = {...process.env, OMP_THREAD_LIMIT: '1'};
    return String(spawnSync('tesseract', [desk.outside('all.png'), '-', '--psm', '11'], {env}).stdout);
}

test('an action is refused with its reason, and nothing is sent', async t => {
    const desk = new Desk(t);
    const agent = await desk.agent(['--max-actions', '4', '--account', 'alice', '--allow-keys', 'alt+x']);
    await agent.logIn();
    desk.received();
    const revision = agent.seen.revision;
    const outdated = await agent.refused('stale_revision', agent.on('Submit', 'click', {revision: revision - 1}));
    assert.equal(outdated.revision, revision);
    await agent.refused('unknown_element', {revision, action: 'click', element: 999});
    await agent.refused('target_disabled', agent.on('Archive'));
    await agent.refused('unknown_secret', agent.on('City', 'type', {text: '${NO_SUCH_SECRET}'}));
    for (const keys of ['alt+f4', 'ctrl+q', 'super+l', 'ctrl+alt+t', 'shift+escape']) {
        await agent.refused('key_not_allowed', {revision, action: 'hotkey', keys});
    }
    await agent.refused('invalid_arguments', {revision, action: 'type', text: 'x', elment: 1});

    await desk.order('status=Prices have changed');
    await agent.refused('stale_revision', agent.on('Submit'));
    agent.element('Prices have changed');
    await desk.order('account=Signed in as mallory');
    assert.equal((await agent.call('observe')).account, null);
    await agent.refused('account_mismatch', agent.on('Submit'));
    await desk.order('account=Signed in as alice');
    await agent.call('observe');
    await agent.call('act', {revision: agent.seen.revision, action: 'hotkey', keys: 'alt+x'});
    await agent.refused('action_limit', agent.on('Submit'));
    assert.deepEqual(desk.received(), []);

    await agent.client.close();
    assert.match(desk.run('show', 'agent-session@2'), /Log in/);
});

test('another account is refused from the start', async t => {
    const agent = await new Desk(t, '--toolkit', 'tk').agent(['--account', 'bob']);
    await agent.logIn();
    await agent.refused('account_mismatch', agent.on('Submit'));
});

// Tk has no tree, and a reading that is not proven may lack a space.
for (const [toolkit, clock, start] of [['gtk', 'time', /Time/], ['tk', 'timer', /Open ?for/]]) {
    test(`a caret and a ${clock} in ${toolkit} outdate nothing`, async t => {
        const desk = new Desk(t, '--toolkit', toolkit, '--clock', clock);
        const agent = await desk.agent();
        await agent.call('observe');
        const {revision} = await agent.type('User', 'alice');
        const readings = new Set();
        await until(async () => {
            assert.equal((await agent.call('observe')).revision, revision);
            return readings.add(agent.seen.elements.find(element => start.test(element.text)).text).size > 2;
        });
        await agent.click('Log in');
        await agent.call('save_script', {path: 'flow.yaml'});
        assert.doesNotMatch(fs.readFileSync(desk.inside('flow.yaml'), 'utf8'), start);
    });
}

for (const toolkit of ['gtk', 'tk']) {
    test(`a secret that ${toolkit} masks, echoes or repeats is neither told nor kept`, async t => {
        const desk = new Desk(t, '--toolkit', toolkit);
        const agent = await desk.agent(['--secret', 'TOKEN']);
        await agent.logIn('literal-pass');
        await agent.type('City', '${TOKEN}');
        const {image} = await agent.call('act', agent.on('Submit', 'click', {screenshot: true}));
        agent.element('Order sent to *** today');
        await agent.refused('expectation_failed', {text: 'Order sent to Zanzibar today', seconds: 0.2}, 'expect');
        const saved = await agent.call('save_script', {path: 'flow.yaml'});
        assert.deepEqual(saved.secrets, ['TOKEN', 'PASSWORD']);
        await agent.client.close();
        assert.deepEqual(desk.received(), ['login alice literal-pass', `order ${secrets.TOKEN}, , plain`]);

        desk.run('report', '-o', 'report');
        const page = fs.readFileSync(desk.inside('report/index.html'), 'utf8');
        const read = name => fs.readFileSync(desk.inside(name));
        const files = fs.readdirSync(desk.inside('flow.pictures')).map(name => `flow.pictures/${name}`);
        for (const text of [...agent.replies, page, ...['flow.yaml', '.stillclick/store.db', ...files].map(read)]) {
            assert.doesNotMatch(String(text), /literal-pass|Zanzibar77/);
        }
        const words = wordsIn(desk, [image, ...files.filter(name => name.endsWith('.png')).map(read)]);
        assert.match(words, /Signed in as/);
        assert.doesNotMatch(words, /anzibar/);
    });
}

test('no variable of the environment is offered unless --secret names it', async t => {
    const desk = new Desk(t, '--toolkit', 'tk');
    const agent = await Agent.connect(['--', ...desk.app], desk.folder);
    desk.endings.push(() => agent.client.close());
    await agent.call('observe');
    await agent.refused('unknown_secret', agent.on('User', 'type', {text: '${PASSWORD}'}));
});

test('scripts stay inside the working folder, and can do no more than an action', async t => {
    const desk = new Desk(t, '--toolkit', 'tk');
    const agent = await desk.agent(['--secret', 'PASSWORD', '--max-actions', '3']);
    await agent.refused('nothing_to_save', {path: 'flow.yaml'}, 'save_script');
    await agent.call('observe');
    await agent.click('User');
    fs.writeFileSync(desk.outside('private.yaml'), 'private: words');
    fs.symlinkSync(desk.root, desk.inside('up'));
    fs.symlinkSync(desk.outside('private.yaml'), desk.inside('link.yaml'));
    fs.symlinkSync(desk.outside('new.yaml'), desk.inside('dangling.yaml'));
    fs.symlinkSync(desk.root, desk.inside('linked.pictures'));
    for (const path of ['../private.yaml', desk.outside('new.yaml'), 'up/new.yaml', 'none/../up/new.yaml', 'link.yaml',
        'dangling.yaml', 'linked.yaml', '.github/ci.yml', 'notes.txt']) {
        await agent.refused('path_not_allowed', {path}, 'save_script');
        await agent.refused('path_not_allowed', {path}, 'run_script');
    }
    assert.deepEqual(fs.readdirSync(desk.root).sort(), ['private.yaml', 'settings', 'work']);
    fs.writeFileSync(desk.inside('old.yaml'), 'precious: words');
    await agent.call('save_script', {path: 'old.yaml'});
    assert.match(desk.run('show', 'old@1'), /precious/);

    const touch = `[touch, ${desk.outside('touched')}]`;
    const run = (reason, lines) => {
        fs.writeFileSync(desk.inside('own.yaml'), `format: 1\n${lines}\n`);
        const args = {path: 'own.yaml'};
        return reason ? agent.refused(reason, args, 'run_script') : agent.call('run_script', args);
    };
    await run('script_not_allowed', `setup: [${touch}]\nsteps: [{press: tab}]`);
    await run('script_not_allowed', `steps: [{expect: {command: ${touch}}}]`);
    await run('key_not_allowed', 'steps: [{repeat: {times: 2, steps: [{press: alt+f4}]}}]');
    await run('path_not_allowed', 'steps: [{run_flow: ../private.yaml}]');
    await run('unknown_secret', 'steps: [{type: "${TOKEN}"}]');
    assert.equal((await run(null, `app: ${touch}\nsteps: [{expect: Password}]`)).notes.length, 1);
    await run('action_limit', 'steps: [{repeat: {times: 9, steps: [{press: tab}]}}]');
    assert.ok(!fs.existsSync(desk.outside('touched')));
});

test('the emergency stop ends all action, and the work can still be saved', async t => {
    const desk = new Desk(t, '--toolkit', 'tk');
    const server = spawn('Xvfb', ['-displayfd', '1', '-noreset', '-nolisten', 'tcp'],
        {stdio: ['ignore', 'pipe', 'ignore']});
    desk.endings.push(() => server.kill());
    const display = `:${String(await once(server.stdout, 'data')).trim()}`;
    const agent = await desk.agent(['--display', display]);
    await agent.call('observe');
    await agent.click('User');
    const waiting = agent.refused('stopped', {text: 'Never shown', seconds: 50}, 'expect');
    spawnSync('xdotool', ['key', 'shift+Escape'], {env: {...process.env, DISPLAY: display}});
    await waiting;
    await agent.refused('stopped', agent.on('Log in'));
    await agent.call('save_script', {path: 'flow.yaml'});
    assert.deepEqual(desk.received(), []);
});
