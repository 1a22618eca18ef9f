import { type ReactNode, useState } from 'react';
import type { RunEvent } from '../../shared/events.ts';
import { useLoaded } from '../api/useLoaded.ts';
import type { Shown } from '../run/bodies.ts';
import { useRun } from '../run/context.ts';
import { Chip } from '../ui/Button.tsx';
import { formatTime } from '../ui/format.ts';
import { Badge } from '../ui/Page.tsx';
import { ShowMore } from '../ui/ShowMore.tsx';
import { WhenLoaded } from '../ui/States.tsx';
import { StatusIcon } from '../ui/Status.tsx';
import { DiffView } from './DiffView.tsx';
import { CutNotice, Output } from './Output.tsx';
import { isMapping } from './shown-json.ts';
import { plainText } from './terminal-text.ts';
import { ValueTree } from './ValueTree.tsx';

/** The items of a loop or the attempts of an `until`. Each opens to its own output. */
export function Steps({ seqs }: { seqs: number[] }): ReactNode {
  return (
    <div className="steps">
      <ShowMore items={seqs} first={50}>
        {(shown) => <LoadedSteps seqs={shown} />}
      </ShowMore>
    </div>
  );
}

function LoadedSteps({ seqs }: { seqs: number[] }): ReactNode {
  const { log } = useRun().session;
  const loaded = useLoaded(seqs, () => Promise.all(seqs.map((seq) => log.get(seq))), { keep: true });
  return (
    <WhenLoaded loaded={loaded}>{(events) => events.map((event) => <Step key={event.seq} event={event} />)}</WhenLoaded>
  );
}

function Step({ event }: { event: RunEvent }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(toggled) => setOpen(toggled.currentTarget.open)}>
      <summary className="row fold">
        {event.type === 'host.item' && (
          <>
            <StatusIcon status={event.status} />
            <span className="clip mono">{plainText(event.label)}</span>
            {event.attempt !== undefined && <Badge>attempt {event.attempt}</Badge>}
          </>
        )}
        {event.type === 'host.retry' && (
          <>
            <b className="figure">
              Attempt {event.attempt} of {event.attempts}
            </b>
            <span className="clip faint">{plainText(event.message ?? 'did not hold')}</span>
          </>
        )}
        {event.type === 'host.finished' && (
          <>
            <b className="figure">Last attempt</b>
            <StatusIcon status={event.handled ?? event.status} />
          </>
        )}
        <span className="pushed faint figure">{formatTime(event.at)}</span>
      </summary>
      {open && (
        <div className="stack">
          {event.body ? <StepBody seq={event.seq} /> : <p className="faint">No result was stored.</p>}
        </div>
      )}
    </details>
  );
}

export function StepBody({ seq }: { seq: number }): ReactNode {
  const { bodies } = useRun().session;
  const [whole, setWhole] = useState(false);
  const loaded = useLoaded(seq, () => bodies.get(seq));
  return (
    <WhenLoaded loaded={loaded}>
      {(body) => (
        <>
          <CutNotice body={body} />
          {whole ? <ValueTree value={body.result ?? null} /> : <EachOutput result={body.result} />}
          {body.diff?.map((diff, place) => (
            <DiffView key={place} diff={diff} />
          ))}
          <span>
            <Chip pressed={whole} onChange={setWhole}>
              Whole result
            </Chip>
          </span>
        </>
      )}
    </WhenLoaded>
  );
}

/** An attempt of a whole loop holds a result for each item. */
function EachOutput({ result }: { result: Shown | undefined }): ReactNode {
  const results = isMapping(result) && Array.isArray(result.results) ? result.results : [result];
  return (
    <ShowMore items={results} first={10}>
      {(shown) => shown.map((each, place) => <Output key={place} body={{ result: each }} />)}
    </ShowMore>
  );
}
