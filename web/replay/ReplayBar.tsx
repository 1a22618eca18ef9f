import './replay.css';
import { ChevronFirst, ChevronLast, Diamond, Pause, Play, Radio, StepBack, StepForward, Triangle } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { useRun, useRunAddress } from '../run/context.ts';
import { isActive } from '../run/standing.ts';
import { Button, Chip } from '../ui/Button.tsx';
import { formatTime } from '../ui/format.ts';
import { useKeys } from '../ui/useKeys.ts';
import { failurePlaces, gatePlaces, nextAround, taskEnds } from './landmarks.ts';
import { SPEEDS } from './player.ts';
import { Scrubber } from './Scrubber.tsx';

/** The address follows a drag only once it rests: browsers limit how often it may change. */
const ADDRESS_DELAY_MS = 200;

export function ReplayBar(): ReactNode {
  const { session, state, replaying } = useRun();
  const { live, player } = session;
  const [, changeAddress] = useRunAddress();
  const active = isActive(live);

  const resting = replaying && !player.playing ? player.position : undefined;
  useEffect(() => {
    const timer = setTimeout(() => changeAddress({ at: resting }), ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [resting, changeAddress]);

  function stopAt(seq: number | undefined): void {
    if (seq === undefined) return;
    player.pause();
    void player.seek(seq);
  }
  function toggle(): void {
    if (player.playing) player.pause();
    else if (active && !replaying) stopAt(live.seq);
    else player.play();
  }
  function nextTask(): void {
    const next = taskEnds(live).find((seq) => seq > player.position) ?? live.seq;
    if (next < live.seq) stopAt(next);
    else player.leave();
  }
  function nextFailure(): void {
    const seq = nextAround(failurePlaces(live), player.position);
    const failure = [...live.failures.values()].find((candidate) => candidate.seq === seq);
    if (failure) changeAddress({ task: failure.task, host: live.hosts[failure.host]!.name });
    stopAt(seq);
  }
  const previousTask = (): void => stopAt(taskEnds(live).findLast((seq) => seq < player.position) ?? 1);
  const nextGate = (): void => stopAt(nextAround(gatePlaces(live), player.position));
  useKeys({ k: toggle, j: previousTask, l: nextTask, f: nextFailure, g: nextGate, e: () => player.leave() });

  const moving = player.playing || (active && !replaying);
  return (
    <section className="replay-bar" aria-label="Replay" data-replaying={replaying} inert={live.seq === 0}>
      <div className="row replay-buttons">
        <Button kind="quiet" Icon={ChevronFirst} label="Go to the start" onClick={() => stopAt(1)} />
        <Button kind="quiet" Icon={StepBack} label="Previous task" onClick={previousTask} />
        <Button
          kind="primary"
          Icon={moving ? Pause : Play}
          label={player.playing ? 'Pause the replay' : moving ? 'Freeze the view (the run goes on)' : 'Play the replay'}
          onClick={toggle}
        />
        <Button kind="quiet" Icon={StepForward} label="Next task" disabled={!replaying} onClick={nextTask} />
        <Button
          kind="quiet"
          Icon={Triangle}
          label="Next failure"
          disabled={live.failures.size === 0}
          onClick={nextFailure}
        />
        <Button kind="quiet" Icon={Diamond} label="Next gate" disabled={live.gates.size === 0} onClick={nextGate} />
      </div>
      <Scrubber />
      <span className="figure faint wide-only">{state.at > 0 && formatTime(replaying ? player.clock : state.at)}</span>
      <select
        className="pushed"
        aria-label="Speed"
        value={player.speed}
        onChange={(event) => player.configure({ speed: Number(event.target.value) })}
      >
        {SPEEDS.map((speed) => (
          <option key={speed} value={speed}>
            {speed}×
          </option>
        ))}
      </select>
      <Chip pressed={player.skipIdle} onChange={(skipIdle) => player.configure({ skipIdle })}>
        Skip idle
      </Chip>
      {active && !replaying ? (
        <span className="replay-live" data-tone="green">
          Live
        </span>
      ) : (
        <Button
          Icon={active ? Radio : ChevronLast}
          label={active ? 'Rejoin live' : 'Go to the end'}
          disabled={!replaying}
          onClick={() => player.leave()}
        >
          <span className="wide-only">{active ? 'Rejoin live' : 'End'}</span>
        </Button>
      )}
    </section>
  );
}
