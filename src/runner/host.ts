import { memoryMb } from './machine.js';
import type { Overlay, TestFileRef } from '../model/project.js';
import { within } from '../model/within.js';
import { ANY_PROGRAM, describeAct, distinctActs, needsAllowing, type Act, type Permit } from '../sandbox/acts.js';
import { startChild, type Child } from '../sandbox/child.js';
import { withoutCopyPath } from '../sandbox/project-terms.js';
import { StartError, UNTOUCHED, type Sandbox } from '../sandbox/sandbox.js';
import type { Part } from './parts.js';
import type { HostOptions, HostReady, HostReply, PlainRunRequest } from './protocol.js';
import { startOptionsOf } from './script/learn-launches.js';
import type { FailedTest, RunnerOptions, Setup, WholeEdit, WholeRun } from './trial.js';
import { watchWorker } from './watchdog.js';

const FIRST_START_LIMIT_MS = 600_000;
const TEARDOWN_LIMIT_MS = 30_000;
/** Whoever has pressed Ctrl-C will not wait for long. */
const INTERRUPTED_TEARDOWN_LIMIT_MS = 3000;
/** A plain run starts as many workers as it likes, and must not take the machine down with it. */
const PLAIN_RUN_LIMITS = { patienceMs: 3_600_000, memoryMb: 0.75 * memoryMb() };

/** The process that holds a copy's test framework. It starts again whenever it is needed after it has ended. */
export interface Host {
  /** What the unmutated config, global setup, teardown and its compilers have done beyond the copy. */
  acts: Act[];
  /** What the process itself may do while a mutant runs in its worker. */
  ownPermit(): Act[];
  /** The part of the suite that it holds from its next start on. */
  part: Part;
  start(overlay?: Overlay, isMutated?: boolean): Promise<HostReady>;
  /** Whether it was last started on the untouched files. */
  isUntouched(): boolean;
  running(): Promise<Child<HostReply>>;
  /** Starts it anew unless it has started on this overlay. */
  startOn(overlay: Overlay, isMutated: boolean): Promise<void>;
  /** Lets global setup undo what it did, which may lie outside the copy, and ends every process of the sandbox. */
  close(): Promise<void>;
  /** Runs files once with the framework's own runner, on the untouched copy. */
  runPlainly(request: PlainRunRequest): Promise<FailedTest[] | null>;
  runWhole(files: TestFileRef[], edit?: WholeEdit): Promise<WholeRun>;
}

export function openHost(
  sandbox: Sandbox,
  first: Part,
  { configFile, strykerSwitches = false, permit: given, signal }: RunnerOptions,
): Host {
  const { containment } = sandbox;
  const ownPermit: Permit = given ?? 'anything';
  const { places } = sandbox.surroundings;
  let live: { child: Child<unknown>; permit: Permit; mayHaveSetup: boolean } | null = null;
  let trialHost: Child<HostReply> | null = null;
  let closing = Promise.resolve();
  let startedOn = { overlay: UNTOUCHED, isMutated: false };
  let hasGlobalSetup = false;
  let lastSetup: Setup | undefined;
  const runsCodeOf = (overlay: Overlay): boolean =>
    !lastSetup || lastSetup.runs || lastSetup.modules.some((file) => overlay.has(file));
  const startLimitsMs = new Map<Part['launch'], number>();

  const end = async ({ child, permit, mayHaveSetup }: NonNullable<typeof live>): Promise<void> => {
    if (mayHaveSetup) {
      const isInterrupted = signal?.aborted && (signal.reason as Error | undefined)?.name !== 'TimeoutError';
      const limitMs = isInterrupted ? INTERRUPTED_TEARDOWN_LIMIT_MS : TEARDOWN_LIMIT_MS;
      // A teardown may load or start the project's code, and is free only once that holds no mutant.
      const isFree = permit === 'anything' && (!hasGlobalSetup || (await sandbox.removeMutants(limitMs / 2)));
      await sandbox.permit(permit === 'anything' ? host.acts : permit, { tearingDown: isFree });
      containment.takeConduct();
      child.send('close');
      await within(limitMs, child.ended);
      const { own, others } = containment.takeConduct();
      if (isFree) host.acts = distinctActs([...host.acts, ...own, ...others]);
    }
    await child.kill();
  };
  const close = (): Promise<void> => {
    if (live) closing = end(live);
    live = trialHost = null;
    return closing;
  };
  const launch = async <Reply>(entry: string, overlay: Overlay, permit: Permit): Promise<Child<Reply>> => {
    await close();
    // Global setup expects to find the files as they were before it first ran.
    if (hasGlobalSetup) sandbox.forgetSetup();
    await sandbox.set(overlay, permit);
    await sandbox.permit(permit);
    containment.takeConduct();
    signal?.throwIfAborted();
    const { launch: own, install } = host.part;
    const options: HostOptions = { places, install, configFile, strykerSwitches, args: own.args };
    const args = [...own.nodeArgs, entry, JSON.stringify(options)];
    const child = startChild<Reply>(
      containment,
      args,
      startOptionsOf(own, { root: places.dir, env: sandbox.surroundings.env }),
    );
    live = { child, permit, mayHaveSetup: hasGlobalSetup || !startLimitsMs.has(own) };
    return child;
  };

  const runOnce = async (
    request: PlainRunRequest,
    edit?: WholeEdit,
  ): Promise<{ failed: FailedTest[] | null; conduct?: ReturnType<typeof containment.takeConduct> }> => {
    const permit = edit ? [...edit.permit, ...host.acts] : ownPermit;
    const child = await launch<FailedTest[] | null>(host.part.framework.plainRun, edit?.overlay ?? UNTOUCHED, permit);
    child.send(request);
    const limits = { ...PLAIN_RUN_LIMITS, ...(edit && { patienceMs: edit.patienceMs }) };
    const watchdog = watchWorker(child.pid ?? 0, places.heartbeat, limits);
    const failed = await Promise.race([child.reply(), watchdog.alarm.then(() => null)]);
    watchdog.stop();
    const conduct = containment.takeConduct();
    await close();
    signal?.throwIfAborted();
    sandbox.undoWrites();
    return {
      failed: failed?.map((test) => ({ ...test, error: withoutCopyPath(test.error, places) })) ?? null,
      conduct,
    };
  };

  const host: Host = {
    acts: [],
    part: first,
    // A host starts its compilers when it first needs them.
    ownPermit: () => (startedOn.isMutated && runsCodeOf(startedOn.overlay) ? host.acts : [...host.acts, ANY_PROGRAM]),
    close,
    isUntouched: () => startedOn.overlay === UNTOUCHED,
    async start(overlay = startedOn.overlay, isMutated = overlay === startedOn.overlay && startedOn.isMutated) {
      startedOn = { overlay, isMutated };
      await close();
      const child = await launch<HostReply>(host.part.framework.host, overlay, isMutated ? host.acts : ownPermit);
      const started = performance.now();
      const reply = await within(startLimitsMs.get(host.part.launch) ?? FIRST_START_LIMIT_MS, child.reply());
      signal?.throwIfAborted();
      const {
        own,
        others,
        refused: [refused],
      } = containment.takeConduct();
      if (refused || !reply || !('ready' in reply)) {
        // One that never answered will not answer now.
        if (!reply && live) live.mayHaveSetup = false;
        await close();
        if (refused)
          throw new StartError(`The config or global setup was not allowed to ${describeAct(refused)}.`, refused);
        throw new StartError(
          withoutCopyPath(
            reply && 'failed' in reply
              ? reply.failed
              : `${host.part.framework.conventions.title} did not start. ${child.lastOutput()}`,
            places,
          ),
        );
      }
      if (!startLimitsMs.has(host.part.launch))
        startLimitsMs.set(host.part.launch, 60_000 + 10 * (performance.now() - started));
      live!.mayHaveSetup = reply.ready.setup.runs;
      lastSetup = reply.ready.setup;
      hasGlobalSetup ||= reply.ready.setup.runs;
      if (!isMutated) host.acts = distinctActs([...host.acts, ...own, ...others]);
      trialHost = child;
      sandbox.adopt();
      sandbox.takeChanged();
      return reply.ready;
    },
    async startOn(overlay, isMutated) {
      if (trialHost && overlay === startedOn.overlay && (isMutated || !startedOn.isMutated)) return;
      // Only a teardown that has run shows what it does.
      await close();
      const barring = isMutated && runsCodeOf(overlay) ? host.acts.find(needsAllowing) : undefined;
      if (barring) throw new StartError(`Global setup would ${describeAct(barring)}.`, barring);
      await host.start(overlay, isMutated);
    },
    async running() {
      while (!trialHost) await host.start();
      return trialHost;
    },
    runPlainly: async (request) => (await runOnce(request)).failed,
    async runWhole(files, edit) {
      const started = performance.now();
      const { failed, conduct } = await runOnce({ files, isWhole: true }, edit);
      const acts = distinctActs([...(conduct?.own ?? []), ...(conduct?.others ?? [])]);
      return {
        isGreen: failed?.length === 0,
        failed: failed?.[0],
        acts,
        refused: conduct?.refused[0],
        ms: performance.now() - started,
      };
    },
  };
  return host;
}
