import { createReadStream, readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { extname } from "node:path";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { UserError } from "../../base/errors.js";
import { checked, object, optional, text } from "../../base/schema.js";
import { packFirmware } from "../../firmware/packed.js";
import { isStale, rememberFirmware } from "../../link/records.js";
import { CONFLICT, FOLDER_META } from "../../views/studio-folder.js";
import { buildFirmware } from "../build/firmware.js";
import { begin, serveOnLoopback, urlOf, type Served } from "../loopback.js";
import { loadProject } from "../project.js";
import { ProjectFolder } from "./folder.js";
import { siteFiles } from "./site.js";
import { lastUploads, rememberUpload } from "./uploads.js";

const TYPES: Readonly<Record<string, string>> = {
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};
/** A file of 1 MB twice over, with room for JSON's escapes. */
const MOST_BODY_BYTES = 8 * 1024 * 1024;

const anyText = text("text", /^/);
const SAVE = object({ path: anyText, text: anyText, was: optional(anyText) });

type Route = (
  folder: ProjectFolder,
  request: IncomingMessage,
  response: ServerResponse,
) => Promise<void>;

/** What the page may ask of the folder. A `UserError` becomes status 400, with its message. */
const ROUTES: Readonly<Record<string, Route>> = {
  async "GET /folder"(folder, request, response) {
    const stamp = `"${folder.stamp()}"`;
    if (request.headers["if-none-match"] === stamp) return void response.writeHead(304).end();
    const body = JSON.stringify(folder.read());
    begin(response.setHeader("ETag", stamp), 200, "application/json").end(body);
  },
  async "POST /save"(folder, request, response) {
    const isSaved = folder.save(checked(SAVE, await bodyOf(request), "The request"));
    response.writeHead(isSaved ? 204 : CONFLICT).end();
  },
  async "POST /firmware"({ configFile }, { headers }, response) {
    const omitsLog = headers["omits-log"] === "true";
    const project = { ...(await loadProject({ config: configFile })), omitsLog };
    const firmware = await buildFirmware(project);
    rememberFirmware(project, firmware);
    begin(response, 200, "application/json").end(JSON.stringify(packFirmware(project, firmware)));
  },
  async "POST /stale"({ configFile }, { headers }, response) {
    const answer = isStale(await loadProject({ config: configFile }), Number(headers.build));
    begin(response, 200, "application/json").end(String(answer));
  },
  async "GET /uploads"({ root }, _, response) {
    const body = JSON.stringify(lastUploads(root));
    begin(response, 200, "application/json").end(body);
  },
  async "POST /uploads"({ configFile }, { headers }, response) {
    rememberUpload(await loadProject({ config: configFile }), Number(headers.image));
    response.writeHead(204).end();
  },
};

export interface StudioOptions {
  /** Without one, the studio keeps its work in the browser, as a hosted copy does. */
  readonly configFile?: string;
  /** By default any free port. */
  readonly port?: number;
}

export async function serveStudio({ configFile, port = 0 }: StudioOptions = {}): Promise<Served> {
  const folder = configFile === undefined ? undefined : new ProjectFolder(configFile);
  const files = siteFiles();
  folder?.read();

  return serveOnLoopback("studio", port, async (request, response) => {
    // Z3 needs shared memory, which only a page that is cut off from all others gets.
    response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    const { pathname, searchParams } = urlOf(request);
    const asked = `${request.method} ${pathname}`;
    const file = request.method === "GET" && files.get(pathname.slice(1));
    if (asked === "GET /" || asked === "GET /index.html") {
      const meta = `<meta name="${FOLDER_META}" content="${folder?.id ?? ""}" />`;
      const page = readFileSync(files.get("index.html")!, "utf8");
      begin(response, 200, "text/html").end(page.replace("</head>", `${meta}</head>`));
    } else if (file) {
      response.setHeader("Content-Type", TYPES[extname(file)] ?? "text/plain; charset=utf-8");
      await pipeline(createReadStream(file), response);
    } else if (!ROUTES[asked]) {
      begin(response, 404).end("Not found.\n");
    } else if (folder && searchParams.get("id") === folder.id) {
      await ROUTES[asked](folder, request, response);
    } else {
      throw new UserError("`espalier studio` now serves another folder at this address.");
    }
  });
}

async function bodyOf(request: IncomingMessage): Promise<unknown> {
  if (!(Number(request.headers["content-length"]) <= MOST_BODY_BYTES)) {
    throw new UserError("That is too large to save: a file may have 1 MB.");
  }
  return json(request).catch(() => {
    throw new UserError("The request is not JSON.");
  });
}
