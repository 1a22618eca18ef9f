import { dirname } from 'node:path/posix';
import type { Script } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import type { Encoding } from '../../values/encodings.ts';
import type { Attributes, Change, State, View } from '../changes.ts';
import { ask, NOTHING, type Question } from '../shell/ask.ts';
import { pathWord } from '../shell/words.ts';
import { ModuleFailure, NotNative, type TaskContext } from '../types.ts';
import { type AttributeChange, changeAttributes, fresh, planAttributes } from './attributes.ts';
import { digest, inMemory } from './content.ts';
import { fileEncoding } from './encoding.ts';
import { type FirstOwner, firstOwnerAt, makerIds } from './first-owner.ts';
import { type Look, type LookOptions, lookAt, staysInOpenFolders } from './look.ts';
import { type Known, pathChange, pathState } from './path-change.ts';
import { content, readWhole, refuseOversized } from './read.ts';
import type { Stat } from './stat.ts';
import { type FileArgs, type Wanted, wantedAttributes } from './wanted.ts';
import { needingAccounts, noWork, type Work } from './work.ts';
import { ensureFolder } from '../shell/dialects.ts';
import { removeFile, writeFile } from './write.ts';

export interface EditArgs extends FileArgs, LookOptions {
  path: string;
  backup?: boolean;
  validate?: string;
  encoding?: string;
  /** False replaces a link with a file. By default the file that it leads to is edited. */
  follow?: boolean;
  /** A replaced file gets the policy's SELinux label, and not the one that it had. */
  relabel?: boolean;
  /** The task may make the file. */
  create?: boolean;
}

interface EditOptions {
  /** Makes a missing file even if it is to be empty. */
  create?: boolean;
  /** Commands that run before a write, in place of making the missing folders. */
  prepare?: Script[];
  /** Of the diff. */
  header?: string;
  beforeHeader?: string;
  /** A change of owner or mode gets a diff of its own. */
  showsAttributes?: boolean;
  /** Whether check mode fails for a missing owner or group, as most modules do on a file that is there. */
  lookedUp?: boolean;
}

export interface Saved {
  attributesChanged: boolean;
  backupFile: string | undefined;
  /** Undefined where the file has not been made. */
  stat: Stat | undefined;
  /** The attributes that were changed. Those of a new file are known once it has been made. */
  attributes: Pick<AttributeChange, 'before' | 'after'> | undefined;
}

/**
 * A text file on a host. Opening a small one costs one round trip, and saving it one more only if something differs.
 * Saving is a `StaleDecision` if the file has changed meanwhile, so that no other writer's edit is lost.
 */
export class TextFile {
  /** Undefined where the file does not exist. */
  readonly text: string | undefined;

  private constructor(
    private readonly host: Host,
    private readonly task: TaskContext,
    private readonly args: EditArgs,
    private readonly found: {
      look: Look;
      wanted: Wanted;
      codec: Encoding;
      bytes: Buffer | undefined;
      ids?: FirstOwner;
    },
  ) {
    this.text = found.bytes && found.codec.decode(found.bytes);
  }

  /** A large file is read once `makeRoom` has ended. */
  static async open(
    host: Host,
    task: TaskContext,
    args: EditArgs,
    makeRoom?: (size: number) => Promise<void>,
  ): Promise<TextFile> {
    return (await TextFile.openAsking(host, task, args, NOTHING, makeRoom))[0];
  }

  /** The same, with a further question in its round trip. */
  static async openAsking<Answer>(
    host: Host,
    task: TaskContext,
    args: EditArgs,
    question: Question<Answer>,
    makeRoom?: (size: number) => Promise<void>,
  ): Promise<[TextFile, Answer]> {
    const codec = fileEncoding(args.encoding);
    const place = lookAt(args.path, { ...args, folders: true });
    const [answer, look, wanted, ids, small] = await ask(
      host,
      question,
      place,
      wantedAttributes(place, args),
      args.create ? makerIds(place, args) : NOTHING,
      content(place),
    );
    const { path, target, ancestor } = look;
    if (target?.kind === 'directory') throw new ModuleFailure(`Path ${path} is a directory !`, { rc: 256 });
    // Such as a masked systemd unit, which is a link to /dev/null.
    if (target?.kind === 'character') throw new NotNative(`${path} is a device`);
    if (target && target.kind !== 'file') throw new ModuleFailure(`Path ${path} is not a regular file`);
    if (ancestor?.obstacle === 'Permission denied') throw new ModuleFailure(`Cannot read ${path}: Permission denied`);
    if (target && !small) {
      refuseOversized(path, target.size);
      await makeRoom?.(target.size);
    }
    const bytes = target && (small ?? (await readWhole(host, look)));
    return [new TextFile(host, task, args, { look, wanted, codec, bytes, ids: firstOwnerAt(look, ids) }), answer];
  }

  /** With `~` and `$VARIABLES` expanded. */
  get path(): string {
    return this.found.look.path;
  }

  get stat(): Stat | undefined {
    return this.found.look.target;
  }

  get attributesHeader(): string {
    return `${this.path} (file attributes)`;
  }

  /** The `diff` that an editing module registers, changed or not. It holds the texts only in diff mode. */
  registeredDiff(text: string, diffMode: boolean, header = `${this.path} (content)`): Attributes {
    const [before, after] = diffMode ? [this.text ?? '', text] : ['', ''];
    return { before, after, before_header: header, after_header: header };
  }

  /** The failure for a file that is missing and may not be created. */
  missing(): ModuleFailure {
    return new ModuleFailure(`Path ${this.path} does not exist !`, { rc: 257 });
  }

  /** The work of giving the file this text and the attributes that the task asks for. */
  edit(
    text: string,
    {
      create = false,
      prepare,
      header = `${this.path} (content)`,
      beforeHeader = header,
      showsAttributes,
      lookedUp = true,
    }: EditOptions = {},
  ): Work<Saved> {
    const { host, args, stat } = this;
    const { look, wanted, codec, ids } = this.found;
    const current = stat ?? fresh('file', wanted);
    const attributes = planAttributes(stat ?? { ...current, ...ids }, wanted);
    const attributesChanged = stat !== undefined && attributes.commands.length > 0;
    const rewritten = text !== (create ? this.text : (this.text ?? ''));
    const predicted: Saved = { attributesChanged, backupFile: undefined, stat, attributes: stat && attributes };
    if (!rewritten && !attributesChanged) return noWork(predicted);

    const path = rewritten && args.follow === false ? look.path : look.realPath;
    const old = this.known();
    const bytes = rewritten ? codec.encode(text) : undefined;
    const views: View[] = [];
    if (rewritten) views.push({ of: 'text', beforeHeader, afterHeader: header });
    if (attributesChanged && showsAttributes) views.push({ of: 'attributes', header: this.attributesHeader });
    const after = pathState(current, { ...(bytes ? { sha1: digest('sha1', bytes), bytes } : old), wanted });
    const change = this.placed(pathChange(path, stat && pathState(stat, old), after, views));
    const folder = pathWord(dirname(path));
    const work: Work<Saved> = {
      changes: [change],
      withText: async () => [withTexts(change, this.text, text)],
      predict: () => predicted,
      async apply() {
        if (!bytes) return { ...predicted, stat: await changeAttributes(host, path, attributes.commands) };
        const { givenAway, ...written } = await writeFile(host, {
          path,
          existing: stat,
          ifStill: { sha1: old.sha1 },
          content: inMemory(bytes),
          wanted,
          prepare: prepare ?? (stat ? [] : [ensureFolder(folder)]),
          validate: args.validate,
          verdictInMessage: true,
          backup: args.backup,
          backupBeside: args.follow ? path : look.path,
          relabel: args.relabel,
          unsafeWrites: args.unsafe_writes,
        });
        return {
          ...written,
          attributes,
          attributesChanged: stat ? attributesChanged : givenAway || 'mode' in attributes.after,
        };
      },
    };
    return needingAccounts(wanted, this.task, work, {
      lookedUp: lookedUp && stat !== undefined,
      found: stat && { path, stat },
    });
  }

  /** The work of removing the file, or the link that stands in its place. */
  remove(): Work<void> {
    const { path, stat } = this;
    if (!stat) return noWork(undefined);
    const old = this.known();
    const views: View[] = [{ of: 'text', beforeHeader: path, afterHeader: '/dev/null' }];
    return {
      changes: [this.placed(pathChange(path, pathState(stat, old), undefined, views))],
      predict() {},
      apply: () => removeFile(this.host, path, { sha1: old.sha1 }),
    };
  }

  private placed(change: Change): Change {
    const { look, wanted } = this.found;
    return { ...change, inOpenFolders: staysInOpenFolders(look, fresh('directory', wanted).mode) };
  }

  private known(): Known {
    const { bytes } = this.found;
    return { bytes, sha1: bytes && digest('sha1', bytes) };
  }
}

/** `--diff` shows an edit of a file of any size and encoding. */
function withTexts(change: Change, before: string | undefined, after: string): Change {
  const withText = (state: State | undefined, text: string | undefined): State | undefined =>
    state && { ...state, text };
  return { ...change, before: withText(change.before, before), after: withText(change.after, after) };
}
