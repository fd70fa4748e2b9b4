import type { Records } from '../../../cluster/index.ts';
import { groupBy, isDefined, type KindInfo } from '../../../contract/index.ts';
import type { DocumentContext } from '../../../documents/index.ts';
import type { Intake } from '../../intake.ts';
import { observe } from '../../objects.ts';
import { readDescription } from '../describe/index.ts';
import { baseName, hintsOfPath } from '../files/names.ts';
import { KindFinder } from '../kind-finder.ts';
import { documentsOf, isLive, isObject, NOT_LIVE } from '../live.ts';
import type { Sighting } from '../sightings.ts';
import { atStep, type Survey } from '../survey.ts';
import { TableReader, type Tabled } from '../tables/index.ts';
import { splitBlocks, type Block } from './blocks.ts';
import { readDocuments, readFragment } from './documents.ts';
import { splitExchanges, type Command, type Exchange } from './exchanges.ts';
import { targetsOf } from './kubectl.ts';
import { Ledger } from './ledger.ts';
import { isBlank, isMessage } from './line-shapes.ts';
import { kindsListedBy } from './listings.ts';
import { recordOutputs } from './outputs.ts';
import { readReplies } from './replies.ts';
import { concealSecrets, printsSecrets } from './secrets.ts';
import { Transcript } from './transcript.ts';

/** One file of terminal output, with or without the commands, amid prose. */
export class Paste {
  private readonly transcript: Transcript;
  private readonly records: Records;
  private readonly exchanges: readonly Exchange[];
  private readonly blocks: Block[] = [];
  /** Blocks that were read as objects, and whether they left none out. The others are kept as text. */
  private readonly understood = new Map<Block, boolean>();
  /** Commands that are followed at once by the next prompt. */
  private readonly returned = new Set<Command | undefined>();

  constructor(
    private readonly intake: Intake,
    private readonly path: string,
    text: string,
  ) {
    this.transcript = new Transcript(intake.source(path), intake.reading.redactor, text);
    this.records = intake.recordsFor(path);
    this.exchanges = splitExchanges(this.transcript.lines);
    for (const [index, exchange] of this.exchanges.entries()) {
      const blocks = splitBlocks(exchange);
      const next = this.exchanges[index + 1];
      concealSecrets(this.transcript, exchange, blocks, next);
      for (const block of blocks) this.blocks.push(block);
      if (next && !exchange.output.some((line) => isBlank(line) || /\^C/.test(line.text)))
        this.returned.add(exchange.command);
    }
  }

  /** False if there is nothing in it but prose and manifests. */
  read(): boolean {
    for (const block of this.blocks) if (block.type === 'documents') this.readDocuments(block);
    const blocks = this.blocks.filter((block) => block.type !== 'documents' || this.understood.has(block));
    const commands = this.exchanges.map(({ command }) => command).filter(isDefined);
    if (blocks.length === 0 && !commands.some(({ call, isMentioned }) => call && !isMentioned)) return false;
    const client = commands.find(({ call }) => call)?.argv[0];
    if (client) this.records.cli ??= client === 'oc' ? 'oc' : 'kubectl';

    atStep(this.records, 'kinds', (survey) => {
      for (const command of commands) if (command.redirect) survey.redirects.set(baseName(command.redirect), command);
    });
    this.interpret(blocks, commands);
    return true;
  }

  private interpret(blocks: Block[], commands: readonly Command[]): void {
    const { records, transcript, intake } = this;
    let known: { kinds: KindFinder; ledger: Ledger } | undefined;
    const tools = (survey: Survey) =>
      (known ??= { kinds: new KindFinder(survey, transcript.text), ledger: new Ledger(records, transcript, survey) });
    // A generic description spells out its kind, which the tables of that kind need.
    const spellsKind = ({ type, lines }: Block) =>
      type === 'description' && lines.some(({ text }) => /^\s*API Version:/.test(text));
    const readAll = (wanted: boolean) => (survey: Survey) => {
      const { kinds, ledger } = tools(survey);
      const saved = commands.length === 0 ? survey.redirects.get(baseName(this.path)) : undefined;
      const hints = commands.length === 0 ? hintsOfPath(this.path, kinds) : {};
      for (const block of blocks.filter((one) => spellsKind(one) === wanted)) {
        if (saved && !wanted) Object.assign(block, { command: saved });
        const scope = block.command?.scope ?? { namespace: hints.namespace };
        ledger.add(this.readBlock(block, kinds, hints.kind), scope);
        if (block.type !== 'text' || block.command?.call?.verb === 'exec') continue;
        const lines = block.command?.call?.verb === 'logs' ? block.lines.slice(0, 1) : block.lines;
        const replies = readReplies(lines, block.command, kinds, this.returned.has(block.command));
        ledger.add(replies.sightings, scope);
        ledger.addMissing(replies.missing, scope);
        records.unserved.push(...replies.unserved);
      }
    };
    atStep(records, 'kinds', readAll(true));
    atStep(records, 'objects', readAll(false));
    atStep(records, 'namespaces', (survey) => {
      const { kinds, ledger } = tools(survey);
      ledger.settle();
      this.recordListings(blocks, kinds, ledger);
    });
    atStep(records, 'files', (survey) => {
      const texts = blocks.filter((block) => !this.understood.has(block) && !isSecret(block));
      recordOutputs({ intake, transcript, survey, kinds: tools(survey).kinds }, commands, texts, blocks);
    });
  }

  private readBlock(block: Block, kinds: KindFinder, hinted: KindInfo | undefined): Sighting[] {
    const { sightings, isWhole } = this.sightingsIn(block, kinds, hinted);
    if (sightings.length > 0) this.understood.set(block, isWhole);
    return sightings;
  }

  private sightingsIn(block: Block, kinds: KindFinder, hinted: KindInfo | undefined): Tabled {
    const { command, lines } = block;
    const call = command?.call;
    if (block.type === 'table' || block.type === 'rows') {
      if (call && call.verb !== 'get' && call.verb !== 'events') return NOTHING;
      const reader = new TableReader(kinds, call);
      if (block.type !== 'table' || call?.flags.get('output')?.startsWith('custom-columns='))
        return reader.readHeaderless(lines);
      return reader.read(block.table, reader.kindOf(block.table) ?? hinted);
    }
    const isAsked = call?.verb === (block.type === 'description' ? 'describe' : 'get');
    const { resources, names } = call && isAsked ? targetsOf(call) : { resources: [], names: [] };
    const [resource, name] = [resources, names].map((values) =>
      values.length === 1 && values[0] !== 'all' ? values[0] : undefined,
    );
    if (block.type === 'description') {
      const asked = { resource, name, hinted, isFiltered: Boolean(command?.filters.length) };
      return { sightings: readDescription(lines, asked, kinds), isWhole: false };
    }
    if (block.type !== 'fragment' || !command || !resource || !name || !lines[0] || isSecret(block)) return NOTHING;
    const sketch = readFragment(lines, command, this.transcript, this.context);
    return sketch
      ? { sightings: [{ kind: kinds.find(resource), name, sketch, line: lines[0] }], isWhole: false }
      : NOTHING;
  }

  private readDocuments(block: Block): void {
    const { command, lines } = block;
    const { parts, isAbridged } = readDocuments(lines, this.transcript, this.context, Boolean(command?.filters.length));
    for (const part of parts) {
      const documents = documentsOf(part);
      if (isAbridged) for (const document of documents) document.abridged = true;
      if (command?.call?.verb === 'get' || isLive(part)) {
        const { objects, isWholeList } = observe(this.intake, part);
        if (objects.length > 0 || isWholeList) this.understood.set(block, isWholeList && !isAbridged);
      } else if (documents.some(isObject)) this.intake.skip(this.path, 'unrecognised', NOT_LIVE, documents[0]?.line);
    }
  }

  private recordListings(blocks: readonly Block[], kinds: KindFinder, ledger: Ledger): void {
    const answers = groupBy(blocks, ({ command }) => command);
    const clusters = new Set(
      [...answers.keys()].filter((command) => command?.call?.verb === 'get').map((command) => command?.cluster),
    );
    if (clusters.size > 1) {
      this.intake.reading.warnings.push(
        `${this.path} shows several contexts as one cluster, so its lists prove nothing absent.`,
      );
      return;
    }
    const isEmpty = ({ lines }: Block) => lines.some(({ text }) => text.trimStart().startsWith('No resources found'));
    const isHarmless = ({ lines }: Block) =>
      lines.every(({ text }) => !isMessage(text) || /^(?:No resources|Warning)/.test(text));
    for (const [command, answer] of answers) {
      const isListed = (block: Block) => this.understood.get(block) ?? (block.type === 'text' && isEmpty(block));
      const isSound = answer.every((block) => isListed(block) || (block.type === 'text' && isHarmless(block)));
      const start = answer.find(isListed)?.lines[0];
      if (!command || !start || !isSound) continue;
      const evidence = answer.some(isEmpty) || command.redirect ? start : command.line;
      for (const kind of kindsListedBy(command, kinds)) ledger.addListing(kind, command, start.number, evidence);
    }
  }

  private get context(): DocumentContext {
    const onDamage = (line: number, reason: string) => {
      this.intake.skip(this.path, 'damaged', `Part of it is not valid YAML or JSON: ${reason}.`, line);
    };
    return { source: this.transcript, limits: this.intake.reading.limits, onDamage };
  }
}

const NOTHING: Tabled = { sightings: [], isWhole: false };

const isSecret = ({ command, lines }: Block) =>
  command !== undefined && printsSecrets(command) && !isMessage(lines[0]?.text ?? '');
