import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { packagePath } from "../package-path.js";
import { escapeMarkup } from "../../views/markup.js";
import { packFrames } from "../../views/pack.js";
import type { Message, Run } from "../../desk/scene.js";

/** One file that shows a run, and needs nothing else. */
export function viewerHtml({ frames, ...scene }: Run): string {
  const message: Message = { scene, frames: packFrames(frames) };
  const data = gzipSync(JSON.stringify(message)).toString("base64");
  return page(scene.title, "'none'", `<script id="run" type="text/plain">${data}</script>`);
}

/** The page that takes its frames from the server that it came from. */
export function liveHtml(title: string, canCommand: boolean): string {
  return page(title, "'self'", canCommand ? '<template id="can-command"></template>' : "");
}

function page(title: string, mayConnectTo: string, data: string): string {
  const script = readFileSync(packagePath("dist/viewer/page.js"), "utf8");
  const style = readFileSync(packagePath("dist/viewer/page.css"), "utf8");
  const policy = `default-src 'none'; script-src ${hash(script)}; style-src ${hash(style)}; img-src data:; connect-src ${mayConnectTo}`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${escapeMarkup(title)} · Espalier</title>
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
${data}
<script>${script}</script>
</body>
</html>
`;
}

function hash(source: string): string {
  // Browsers hash what they parse, and they parse every line ending as a line feed.
  return `'sha256-${createHash("sha256").update(source.replace(/\r\n?/g, "\n")).digest("base64")}'`;
}
