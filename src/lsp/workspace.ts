import { dirname } from "pathe";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { readText } from "../base/files.js";
import { BARE_ROBOT } from "../compiler/shape.js";
import { Editing } from "../editing/editing.js";
import { Manual, MANUAL_PAGES } from "../editing/manual.js";
import { isTreeFile } from "../editing/tree-files.js";
import { disk } from "../node/disk.js";
import { packagePath } from "../node/package-path.js";
import { findConfig } from "../node/project.js";
import { OpenFiles, pathOf } from "./open-files.js";
import { WatchedProject } from "./watched-project.js";

const POLL_MS = 500;

/** One open tree, and what answers for it. */
export interface OpenTree {
  readonly file: string;
  readonly editing: Editing;
  readonly files: OpenFiles;
  readonly project: WatchedProject;
}

/** The open documents and their projects. */
export class Workspace {
  private readonly manual = new Manual(
    MANUAL_PAGES.map((page) => readText(disk, packagePath("docs", page))),
  );
  private readonly projects = new Map<string, WatchedProject>();
  private readonly services = new Map<WatchedProject, Editing>();
  private files?: OpenFiles;
  private readonly timer = setInterval(() => this.look(), POLL_MS).unref();

  constructor(
    private readonly documents: () => readonly TextDocument[],
    private readonly onChange: () => void,
  ) {}

  /** To be called when any text has changed. */
  forget(): void {
    this.files = undefined;
    this.services.clear();
    this.onChange();
  }

  private get openTrees(): string[] {
    return this.documents().flatMap((document) => {
      const file = pathOf(document.uri);
      return file && isTreeFile(file, document.getText()) ? file : [];
    });
  }

  private projectOf(file: string): WatchedProject {
    const configFile = findConfig(dirname(file));
    const key = configFile ?? dirname(file);
    if (!this.projects.has(key)) {
      this.projects.set(
        key,
        new WatchedProject(dirname(configFile ?? file), configFile, () => this.forget()),
      );
    }
    return this.projects.get(key)!;
  }

  /** Takes in what has changed on the disk. */
  look(): void {
    const needed = new Set(this.openTrees.map((file) => this.projectOf(file)));
    for (const [key, project] of this.projects) {
      if (needed.has(project)) project.look();
      else {
        project.close();
        this.projects.delete(key);
        this.forget();
      }
    }
  }

  /** It waits only for a project's first loading. Later ones leave the last robot in place meanwhile. */
  async open(uri: string): Promise<OpenTree | undefined> {
    const file = pathOf(uri);
    if (!file || !this.openTrees.includes(file)) return undefined;
    const project = this.projectOf(file);
    for (
      let awaited;
      !project.robot && project.problem === undefined && awaited !== project.loaded;
    ) {
      await (awaited = project.loaded);
    }
    const files = (this.files ??= new OpenFiles(this.documents()));
    if (!this.services.has(project)) this.services.set(project, this.servicesFor(project, files));
    return { file, editing: this.services.get(project)!, files, project };
  }

  private servicesFor(project: WatchedProject, files: OpenFiles): Editing {
    const { shape = BARE_ROBOT, limits, leavesFile, mainTree } = project.robot ?? {};
    const isMain = (file: string): number =>
      Number(!!mainTree && disk.identityOf(file) === disk.identityOf(mainTree));
    const open = this.openTrees.filter((file) => this.projectOf(file) === project);
    const treeFiles = [...new Set([...project.treeFiles, ...open])].sort(
      (a, b) => isMain(b) - isMain(a),
    );
    return new Editing({
      files,
      treeFiles,
      shape,
      limits,
      leavesFile,
      configFile: project.configFile,
      manual: this.manual,
    });
  }

  close(): void {
    clearInterval(this.timer);
    for (const project of this.projects.values()) project.close();
  }
}
