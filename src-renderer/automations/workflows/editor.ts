import { makeAutoObservable, observableRef, runInAction } from 'mobx';
import type {
  Checked,
  Flaw,
  OpenWorkflow,
  Problem,
  RunState,
  Workflow,
} from '../../../core/view-models/types';
import { phrase, type Phrase } from '../../../resources/translations';
import { showToast } from '../../app/actions';
import { engine } from '../../app/connection';
import { t } from '../../app/language';
import { problemOf } from '../../app/use-action';
import { keepDraft, readDraft, type Address, type Draft } from './drafts';
import { disconnect, removeNodes, renameNodes } from './graph/edits';
import {
  entryOf,
  flatten,
  isWithinLimits,
  MAX_NESTING,
  MAX_NODES,
  nest,
  type Graph,
  type GraphNode,
} from './graph/graph';
import { record, redo, startHistory, undo, type History } from './graph/history';
import { tidy } from './graph/layout';

type Content = Pick<Workflow, 'title' | 'description'> & { graph: Graph };
type Findings = Checked & { problems: Phrase[] };

/** One open workflow: its edits, what the engine finds wrong with them, and its file. */
export class Editor {
  history: History<Content>;
  /** The ids of nodes and of edges. */
  selection: string[] = [];
  /** Why the last save, load or run failed. */
  problem: Problem | undefined = undefined;
  checkProblem: Problem | undefined = undefined;
  /** The session of the run that is shown, and its state. */
  runId: string | undefined = undefined;
  run: RunState | undefined = undefined;
  asking: 'run' | 'copy' | undefined = undefined;
  /** Set once the user has put a run away, so that it does not come back by itself. */
  dismissedRun: string | undefined = undefined;

  findings: Findings;
  /** What the file holds, as JSON. It is not known for a draft from an earlier start. */
  savedText: string | undefined;
  private isChecking = false;
  /** Counts edits here and elsewhere, so that a slow `takeIn` gives way to a later one. */
  private edits = 0;
  private lastSave = Promise.resolve(true);

  constructor(
    public address: Address,
    private basis: string,
    { content, findings }: { content: Content; findings: Findings },
    isDraft: boolean,
  ) {
    this.history = startHistory(content);
    this.findings = findings;
    this.savedText = isDraft ? undefined : textOf(content);
    makeAutoObservable(
      this,
      {
        history: observableRef,
        findings: observableRef,
        selection: observableRef,
        run: observableRef,
        address: observableRef,
      },
      { autoBind: true },
    );
  }

  /** A draft comes before the file, and opens even if the file is broken or gone. */
  static async open(address: Address): Promise<Editor> {
    const draft = readDraft(address);
    const { workflow, basis }: Draft = draft ?? (await engine.call('workflow.read', address));
    return new Editor(address, basis, await prepare(address, workflow), draft !== undefined);
  }

  get graph(): Graph {
    return this.history.present.graph;
  }

  get workflow(): Workflow {
    return workflowOf(this.history.present);
  }

  get isUnsaved(): boolean {
    return textOf(this.history.present) !== this.savedText;
  }

  get selectedNodes(): GraphNode[] {
    return this.graph.filter(({ id }) => this.selection.includes(id));
  }

  get isRunning(): boolean {
    return this.run?.status === 'running' || this.run?.status === 'asking';
  }

  flawsOf(id: string): Flaw[] {
    return this.findings.flaws.filter(({ node }) => node === id);
  }

  set(
    changes: Partial<Pick<Editor, 'selection' | 'problem' | 'runId' | 'run' | 'asking' | 'dismissedRun'>>,
  ): void {
    Object.assign(this, changes);
  }

  /** Changes of one `burst` that follow each other closely are undone together. */
  change(changes: Partial<Content>, burst?: string): void {
    const content = { ...this.history.present, ...changes };
    if (!isWithinLimits(content.graph))
      return showToast({
        text: t('editor.tooLarge', { nodes: MAX_NODES, depth: MAX_NESTING }),
        isError: true,
      });

    if (textOf(content) !== textOf(this.history.present))
      this.goTo(record(this.history, content, burst ? { kind: burst, time: Date.now() } : undefined));
  }

  edit(graph: Graph, burst?: string): void {
    this.change({ graph }, burst);
  }

  undo(): void {
    this.goTo(undo(this.history));
  }

  redo(): void {
    this.goTo(redo(this.history));
  }

  rename(id: string, name: string): void {
    // Until the check answers, so that its ports and its form do not blink.
    const shape = entryOf(this.findings.shapes, id);
    if (shape) this.findings = { ...this.findings, shapes: { ...this.findings.shapes, [name]: shape } };

    this.edit(renameNodes(this.graph, new Map([[id, name]])));
    this.selection = this.selection.map((each) => (each === id ? name : each));
  }

  removeSelection(): void {
    this.edit(removeNodes(disconnect(this.graph, this.selection), this.selection));
    this.selection = [];
  }

  /** Says whether the file now holds what is shown. A built-in one asks for a copy's name instead. */
  async save(): Promise<boolean> {
    const { owner } = this.address;
    if (owner === 'built-in') {
      this.asking = 'copy';
      return false;
    }
    // In turn, or a second save would take the first for somebody else's change.
    this.lastSave = this.lastSave.then(() =>
      this.attempt(() => this.write({ ...this.address, owner }, this.basis)),
    );
    return this.lastSave;
  }

  async saveCopy(name: string, owner: 'project' | 'user'): Promise<void> {
    await this.write({ ...this.address, name, owner });
    this.set({ problem: undefined, asking: undefined, runId: undefined });
  }

  /** A run reads the file, so that must be what is on screen. */
  async saveForRun(): Promise<boolean> {
    if (this.isUnsaved) return this.save();

    const isRead = await this.attempt(async () => {
      const { basis, path } = await engine.call('workflow.read', this.address);
      if (basis !== this.basis)
        this.set({ problem: { message: phrase('workflow.changed', { path: path ?? '' }), remedy: 'retry' } });
    });
    return isRead && !this.problem;
  }

  /** Goes on with the run that is shown. Says whether it has begun. */
  async resume(corrections: { inputs?: Record<string, unknown>; from?: string } = {}): Promise<boolean> {
    const { runId: id } = this;
    if (!id || !(await this.saveForRun())) return false;
    return this.attempt(() => engine.call('workflow.resume', { id, ...corrections }));
  }

  /** Shows what the file holds. It is a step like any other, so Undo brings the edits back. */
  async load(): Promise<void> {
    await this.attempt(async () => this.show(await engine.call('workflow.read', this.address)));
  }

  /** Follows a file that was changed elsewhere, unless there are edits to lose. */
  async refresh(): Promise<void> {
    if (this.isUnsaved) return;
    const { history } = this;
    await this.attempt(async () => {
      const file = await engine.call('workflow.read', this.address);
      if (file.basis !== this.basis && history === this.history) await this.show(file);
    });
  }

  /**
   * Shows what another window has edited or saved, so that the next edit here builds on it. It is a step for Undo, and
   * is not stored again: by now that window may have a newer one.
   */
  async takeIn(): Promise<void> {
    const mine = ++this.edits;
    const draft = readDraft(this.address);

    await this.attempt(async () => {
      const { workflow, basis }: Draft = draft ?? (await engine.call('workflow.read', this.address));
      const { content, findings } = await prepare(this.address, workflow);
      if (mine !== this.edits) return;

      runInAction(() => {
        Object.assign(this, { basis, findings, savedText: draft ? undefined : textOf(content) });
        this.history = record(this.history, content);
      });
    });
  }

  async attempt(work: () => Promise<unknown>): Promise<boolean> {
    this.problem = undefined;
    try {
      await work();
      return true;
    } catch (error) {
      this.set({ problem: problemOf(error) });
      return false;
    }
  }

  /** One check is under way at a time, and the last is always of the latest edit. */
  async check(): Promise<void> {
    if (this.isChecking) return;
    this.isChecking = true;

    const { present } = this.history;
    const outcome = await engine
      .call('workflow.check', { folder: this.address.folder, workflow: this.workflow })
      .then(
        (findings) => ({ findings, checkProblem: undefined }),
        (error: unknown) => ({ checkProblem: problemOf(error) }),
      );

    const isCurrent = present === this.history.present;
    runInAction(() => Object.assign(this, isCurrent ? outcome : {}, { isChecking: false }));
    if (!isCurrent) await this.check();
  }

  private async show({ workflow, basis }: OpenWorkflow): Promise<void> {
    const { content, findings } = await prepare(this.address, workflow);
    runInAction(() => {
      Object.assign(this, { basis, findings, savedText: textOf(content) });
      this.goTo(record(this.history, content));
    });
  }

  private async write(address: Address & { owner: 'project' | 'user' }, known?: string): Promise<void> {
    const { present } = this.history;
    const { basis } = await engine.call('workflow.save', {
      ...address,
      workflow: workflowOf(present),
      basis: known,
    });

    runInAction(() => {
      keepDraft(this.address, undefined);
      Object.assign(this, { address, basis, savedText: textOf(present) });
      this.keepDraft();
    });
  }

  private goTo(history: History<Content>): void {
    this.edits++;
    this.history = history;
    this.keepDraft();
    void this.check();
  }

  private keepDraft(): void {
    const draft = this.isUnsaved ? { workflow: this.workflow, basis: this.basis } : undefined;
    if (!keepDraft(this.address, draft))
      this.problem = { message: phrase('editor.draftNotKept'), remedy: 'retry' };
  }
}

/** A file that was written by hand has no positions. */
async function prepare(
  { folder }: Address,
  workflow: Workflow,
): Promise<{ content: Content; findings: Findings }> {
  const findings = await engine.call('workflow.check', { folder, workflow });
  const written = flatten(workflow.nodes);
  const graph = written.every(({ at }) => at) ? written : tidy(written, findings.shapes);
  return { content: { title: workflow.title, description: workflow.description, graph }, findings };
}

function workflowOf({ title, description, graph }: Content): Workflow {
  return { version: 1, title, description, nodes: nest(graph) };
}

function textOf(content: Content): string {
  return JSON.stringify(workflowOf(content));
}
