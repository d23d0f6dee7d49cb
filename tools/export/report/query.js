// What is typed in the search box.

import {html} from "./elements.js";
import {markWord} from "./marks.js";

export class Query {
  /**
   * The text is pieces that must appear in order, in any case, in a row's name or in one of its
   * marks. `is:MARK` looks only at marks. `gc.c` and `gc.c:455` also look at where a row is.
   */
  constructor(text = "", files = []) {
    this.text = text.trim().toLowerCase();
    this.pieces = this.text.split(/[*…\s]+/).filter(Boolean);
    this.isEmpty = this.pieces.length === 0;
    this.mark = /^is:([^:]+)$/.exec(this.text)?.[1];

    const [, path, line] = /^(.*?)(?::(\d*))?(?::\d+)?$/s.exec(this.text);
    this.line = Number(line) || 0;
    const isPath = /[./]/.test(path) || this.line > 0;
    const pieces = path.split("*");
    // The folders above all the sources would match every row, so they count only beside a name.
    const holds = (file) =>
      holdsInOrder(file.path, pieces) && holdsInOrder(file.label, [path.split(/[/*]/).at(-1)]);
    const named = files.filter((file) => `/${file.path}`.toLowerCase().endsWith(`/${path}`));
    const isPartial = isPath && !path.endsWith("/") && !named.length;
    this.files = new Set(isPartial ? files.filter(holds) : named);
  }

  matches(node) {
    if (this.mark) return Boolean(node.marks?.some((mark) => markWord(mark) === this.mark));
    return (
      holdsInOrder(node.name, this.pieces) ||
      (node.fullName !== undefined && holdsInOrder(node.fullName, this.pieces)) ||
      (this.files.has(node.file) && (!this.line || node.line === this.line)) ||
      Boolean(node.marks?.some((mark) => markWord(mark).startsWith(markWord(this.text))))
    );
  }

  /** `text` as DOM children, with the pieces that it holds marked. */
  highlight(text) {
    const lower = text.toLowerCase();
    const children = [];
    let position = 0;
    for (const piece of this.pieces) {
      const start = lower.indexOf(piece, position);
      if (start < 0) continue;
      const end = start + piece.length;
      children.push(text.slice(position, start), html("mark", {}, text.slice(start, end)));
      position = end;
    }
    return [...children, text.slice(position)];
  }
}

function holdsInOrder(text, pieces) {
  const lower = text.toLowerCase();
  let position = 0;
  for (const piece of pieces) {
    position = lower.indexOf(piece, position);
    if (position < 0) return false;
    position += piece.length;
  }
  return true;
}
