// A private Linux desktop: X display, window manager, session bus, notification daemon and sound sink.
import path from 'node:path';
import { outputOf, startProcess } from './processes.mjs';
import { startRecorder, sampleRate } from './recorder.mjs';
import { cleanEnv, makeDir, removeDir, scratchDir } from './support.mjs';
import { withTeardown } from './teardown.mjs';

export { identifySound, soundScores } from './sound-match.mjs';

/** @typedef {Awaited<ReturnType<typeof startDesktop>>} Desktop */
/** @typedef {{ app: string, summary: string, body: string, urgency: string }} Popup */

export const screenSize = { width: 1280, height: 800 };
const sink = 'speakers';

export function startDesktop() {
  return withTeardown(async (defer) => {
    const dir = scratchDir('desktop');
    defer(() => removeDir(dir));
    const pulseSocket = path.join(dir, 'pulse.sock');
    /** What a program needs to be on this desktop. It has no HOME or PATH, so it can be added to any environment. */
    const env = {
      DISPLAY: '',
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${path.join(dir, 'bus')}`,
      PULSE_SERVER: `unix:${pulseSocket}`,
      XDG_RUNTIME_DIR: dir,
    };
    const home = makeDir(dir, 'home');
    const fullEnv = () => ({ ...cleanEnv(home), ...env });

    /** @param {string[]} argv */
    const start = (argv) => {
      const running = startProcess(argv, { env: fullEnv() });
      defer(running.stop);
      return running;
    };
    /** @param {string[]} argv */
    const run = (argv) => outputOf(argv, { env: fullEnv() });

    const screen = `${screenSize.width}x${screenSize.height}x24`;
    const xServer = start(['Xvfb', '-displayfd', '1', '-screen', '0', screen, '-nolisten', 'tcp', '-noreset']);
    const bus = start(['dbus-daemon', '--session', '--nofork', '--print-address', `--address=${env.DBUS_SESSION_BUS_ADDRESS}`]);
    await bus.until(bus.stdout, { what: 'the session bus' });
    env.DISPLAY = `:${await xServer.until(() => xServer.stdout().trim(), { what: 'the X display' })}`;

    const windowManager = start(['openbox', '--sm-disable']);
    const dunst = start(['dunst', '-print']);
    const pulse = start([
      ...['pulseaudio', '-n', '--daemonize=no', '--exit-idle-time=-1', '--use-pid-file=no', '--disable-shm=yes'],
      ...['--load', `module-native-protocol-unix socket=${pulseSocket} auth-anonymous=1`],
      // Without norewinds an idle sink sleeps for two seconds at a time, and its monitor misses the start of a sound.
      ...['--load', `module-null-sink sink_name=${sink} rate=${sampleRate} norewinds=1`],
    ]);
    const askForDunst = [
      ...['dbus-send', '--session', '--print-reply', '--dest=org.freedesktop.DBus', '/'],
      ...['org.freedesktop.DBus.GetNameOwner', 'string:org.freedesktop.Notifications'],
    ];
    await windowManager.until(async () => (await run(['xprop', '-root', '_NET_SUPPORTING_WM_CHECK'])).includes('window id'));
    await dunst.until(() => run(askForDunst));
    await pulse.until(async () => (await run(['pactl', 'list', 'short', 'sinks'])).includes(sink));

    /** @param {string} title A regular expression. */
    const findWindow = async (title) =>
      (await run(['xdotool', 'search', '--sync', '--onlyvisible', '--name', title])).split('\n')[0];
    /** @param {string} id */
    const focusWindow = async (id) => void (await run(['xdotool', 'windowactivate', '--sync', id]));
    let windowCount = 0;

    return {
      env,
      run,
      findWindow,
      focusWindow,

      /**
       * Starts recording the speakers, and resolves once samples are coming in.
       * @param {{ latencyMs?: number }} [options]
       */
      async record(options) {
        const recorder = await startRecorder(`${sink}.monitor`, fullEnv(), options);
        defer(recorder.stop);
        return recorder;
      },

      /** Every pop-up so far, oldest first, as the notification daemon received it. */
      popups: () => parsePopups(dunst.stdout()),

      /** Opens a window and gives it the focus, as when the person turns to something else. */
      async openWindow(title = `other window ${++windowCount}`) {
        const terminal = start(['xterm', '-T', title, '-e', 'cat']);
        const id = await findWindow(`^${title}$`);
        await focusWindow(id);
        return { id, pid: terminal.child.pid, close: terminal.stop };
      },

      /** @param {string} id */
      demandsAttention: async (id) =>
        (await run(['xprop', '-id', id, '_NET_WM_STATE'])).includes('_NET_WM_STATE_DEMANDS_ATTENTION'),
    };
  });
}

/**
 * @param {string} log What `dunst -print` wrote.
 * @returns {Popup[]}
 */
function parsePopups(log) {
  const entry = /^\{\n\tappname: '(.*?)'\n\tsummary: '(.*?)'\n\tbody: '(.*?)'\n\ticon: .*?\n\turgency: (\w+)\n/gms;
  return [...log.matchAll(entry)].map(([, app, summary, body, urgency]) => ({ app, summary, body, urgency: urgency.toLowerCase() }));
}
