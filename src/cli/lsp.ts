interface Options {
  readonly robotOf?: string;
}

export async function run({ robotOf }: Options): Promise<void> {
  if (robotOf !== undefined) return (await import("../lsp/robot-process.js")).reportRobot(robotOf);
  const { createConnection } = await import("vscode-languageserver/node");
  const { serve } = await import("../lsp/server.js");
  serve(createConnection(process.stdin, process.stdout));
}
