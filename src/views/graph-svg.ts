import type { MappedNode, NodeKind } from "../compiler/tree-map.js";
import { captionOf } from "./marks.js";
import { escapeMarkup } from "./markup.js";
import { oneLine } from "./terminal.js";

const CHARACTER_WIDTH = 7.9;
const LINE_HEIGHT = 16;
const PADDING = 12;
const BOX_HEIGHT = 2 * LINE_HEIGHT + 10;
const ROW_HEIGHT = BOX_HEIGHT + 8;
const BRANCH_WIDTH = 32;
const MARGIN = 16;

const LOOKS: Readonly<Record<NodeKind, string>> = {
  composite: 'rx="2" fill="#e3ebf5" stroke="#39618f" stroke-width="2"',
  decorator: 'rx="2" fill="#f0e8f7" stroke="#74509a" stroke-dasharray="5 3"',
  subtree: 'rx="2" fill="#f1efe9" stroke="#55524a" stroke-width="3"',
  action: 'rx="7" fill="#e4f2e6" stroke="#38784a"',
  condition: `rx="${BOX_HEIGHT / 2}" fill="#fbf1d8" stroke="#93701a"`,
};

interface Box {
  readonly lines: readonly string[];
  readonly left: number;
  readonly right: number;
  readonly middle: number;
}

/** The root is on the left and each leaf has a row, so a large tree grows downwards. */
export function graphSvg(nodes: readonly MappedNode[]): string[] {
  const boxes = layOut(nodes);
  const width = Math.max(...boxes.map(({ right }) => right)) + MARGIN;
  const height = Math.max(...boxes.map(({ middle }) => middle)) + BOX_HEIGHT / 2 + MARGIN;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="ui-monospace, Menlo, Consolas, monospace" font-size="13">`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    ...nodes.flatMap(({ children }, id) =>
      children.map((child) => branch(boxes[id], boxes[child])),
    ),
    ...nodes.map(({ kind }, id) => drawBox(boxes[id], kind)),
    "</svg>",
  ];
}

function layOut(nodes: readonly MappedNode[]): Box[] {
  const boxes: Box[] = [];
  let rows = 0;
  const place = (id: number, left: number): number => {
    const lines = captionOf(nodes[id]).map((line) => oneLine(line));
    const right = left + Math.ceil(Math.max(...lines.map(textWidth))) + 2 * PADDING;
    const middles = nodes[id].children.map((child) => place(child, right + BRANCH_WIDTH));
    const middle =
      middles.length > 0
        ? Math.round((middles[0] + middles[middles.length - 1]) / 2)
        : MARGIN + BOX_HEIGHT / 2 + ROW_HEIGHT * rows++;
    boxes[id] = { lines, left, right, middle };
    return middle;
  };
  place(0, MARGIN);
  return boxes;
}

function textWidth(text: string): number {
  const wide = text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu) ?? [];
  return (text.length + wide.length) * CHARACTER_WIDTH;
}

function branch(parent: Box, child: Box): string {
  const path = `M${parent.right} ${parent.middle}h${BRANCH_WIDTH / 2}V${child.middle}H${child.left}`;
  return `<path d="${path}" fill="none" stroke="#8a887f"/>`;
}

function drawBox({ lines, left, right, middle }: Box, kind: NodeKind): string {
  const texts = lines.map((line, row) => {
    const y = middle + 4 + (row - (lines.length - 1) / 2) * LINE_HEIGHT;
    const look = row === 0 ? 'fill="#1f231f" font-weight="bold"' : 'fill="#4c514b"';
    return `<text x="${left + PADDING}" y="${y}" ${look}>${escapeMarkup(line)}</text>`;
  });
  const size = `width="${right - left}" height="${BOX_HEIGHT}"`;
  return `<g><rect x="${left}" y="${middle - BOX_HEIGHT / 2}" ${size} ${LOOKS[kind]}/>${texts.join("")}</g>`;
}
