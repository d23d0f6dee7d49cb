// A searchable, sortable, collapsible table over a Tree. A flat list is a tree without depth.

const MAX_INDENT = 24; // levels; deeper rows would have no room for their names

const DIGIT_WIDTH = 8.4;
const LEAST_DIGITS = 9; // a small time or mean can be longer than a large one
const CELL_PADDING = 24;

/** Room for a column's title and for its longest number, since a number is never cut short. */
function fittedWidth({title, key, cell}, nodes) {
  const greatestBy = (measure) =>
    nodes.reduce((best, node) => (measure(key(node)) > measure(key(best)) ? node : best));
  const widest = [
    greatestBy(Math.abs),
    greatestBy((value) => (Number.isInteger(value) ? 0 : String(value).length)),
  ];
  const length = Math.max(
    LEAST_DIGITS,
    title.length + 2,
    ...widest.map((node) => cell(node).length),
  );
  return `${length * DIGIT_WIDTH + CELL_PADDING}px`;
}

class TreeTable {
  /**
   * `columns` follow the one of names. Each has a `title`, `cell(node)`, a number `key(node)` to
   * sort by, and a `width` unless it is `numeric`. `sortBy` names the column that sorts first.
   */
  constructor({noun, nodes, columns, sortBy, onSelect, onEnter = () => {}}) {
    Object.assign(this, {noun, columns, onSelect, onEnter});
    this.tree = new Tree(nodes);
    this.isFlat = nodes.every((node) => node.depth === 0);
    this.rows = [];
    this.selected = null;
    this.status = html("span", {role: "status"});
    this.headings = [{title: "Name"}, ...columns].map((column) => this.makeHeading(column));
    this.list = new VirtualList({role: "rowgroup", keydown: this.makeKeyHandler()}, (index) =>
      this.renderRow(index),
    );
    const widths = [
      "minmax(120px,1fr)",
      ...columns.map((column) => column.width ?? fittedWidth(column, nodes)),
    ].join(" ");
    this.element = html(
      "section",
      {class: "panel"},
      this.makeToolbar(),
      html(
        "div",
        {class: "grid", role: "treegrid", "aria-label": `${noun}s`, style: `--columns:${widths}`},
        html("div", {class: "head", role: "row"}, this.headings),
        this.list.element,
      ),
    );
    this.sort(columns.find((column) => column.title === sortBy) ?? {title: "Name"});
  }

  makeToolbar() {
    const changing = (change) => (event) => {
      change(event.target);
      this.refresh();
    };
    const setAllOpen = (open) => changing(() => this.tree.setAllOpen(open));
    const showZeros = changing((box) => (this.tree.hidesZeros = !box.checked));
    return html(
      "div",
      {class: "toolbar"},
      this.status,
      this.tree.nodes.some((node) => node.zero) &&
        html("label", {}, html("input", {type: "checkbox", change: showZeros}), "Zeros"),
      !this.isFlat && [
        html("button", {click: setAllOpen(true)}, "Open all"),
        html("button", {click: setAllOpen(false)}, "Close all"),
      ],
    );
  }

  makeHeading(column) {
    const click = () => {
      this.sort(column);
      this.refresh();
    };
    return html(
      "div",
      {role: "columnheader", class: column.numeric ? "number" : null},
      html("button", {click}, column.title),
    );
  }

  makeKeyHandler() {
    const move = (distance) => this.selectRow(this.rows.indexOf(this.selected) + distance);
    const isOpen = () => this.selected?.children.length && this.tree.isOpen(this.selected);
    return keyHandler({
      ArrowDown: () => move(1),
      ArrowUp: () => move(-1),
      PageDown: () => move(this.list.pageLength),
      PageUp: () => move(-this.list.pageLength),
      Home: () => move(-Infinity),
      End: () => move(Infinity),
      ArrowRight: () => (isOpen() ? move(1) : this.toggle(this.selected)),
      ArrowLeft: () => {
        if (isOpen()) this.toggle(this.selected);
        else if (this.selected?.depth) this.selectRow(this.rows.indexOf(this.selected.parent));
      },
      " ": () => this.toggle(this.selected),
      Enter: () => this.selected && this.activate(this.selected),
    });
  }

  /** Names start ascending, in the order given, and numbers descending. Sorting again reverses. */
  sort({title, key}) {
    this.descending = title === this.sortTitle ? !this.descending : Boolean(key);
    this.sortTitle = title;
    const sign = this.descending ? -1 : 1;
    this.tree.compare = (a, b) => sign * (key ? compareNumbers(key(a), key(b)) : a.index - b.index);
    for (const heading of this.headings) {
      if (heading.textContent !== title) heading.removeAttribute("aria-sort");
      else heading.setAttribute("aria-sort", this.descending ? "descending" : "ascending");
    }
  }

  search(query) {
    const matches = this.tree.search(query);
    const all = plural(this.tree.nodes.length, this.noun);
    this.status.textContent = query.isEmpty ? all : `${exact(matches)} of ${all} match`;
    // A search selects its first match, and what is selected stays in sight when it is cleared.
    if (!query.isEmpty) this.selected = null;
    if (this.selected) this.select(this.selected);
    else this.refresh();
  }

  refresh() {
    this.rows = this.tree.rows();
    this.list.setLength(this.rows.length);
    if (this.rows.includes(this.selected)) return;
    this.selectRow(this.rows.findIndex((node) => node.matched));
  }

  selectRow(index) {
    index = clamp(index, 0, this.rows.length - 1);
    this.selected = this.rows[index] ?? null;
    this.list.reveal(index);
    if (!this.selected?.rest) this.onSelect(this.selected);
  }

  /** Selects a node that may be inside closed ones. */
  select(node) {
    this.tree.openPathTo(node);
    this.selected = node;
    this.refresh();
    this.selectRow(this.rows.indexOf(this.selected));
  }

  toggle(node) {
    if (!node) return;
    if (node.rest) {
      this.select(node.rest[0]);
    } else {
      this.tree.setOpen(node, !this.tree.isOpen(node));
      this.refresh();
    }
  }

  activate(node) {
    if (node.rest) this.toggle(node);
    else this.onEnter(node);
  }

  // The row is drawn again when it is selected, so a double click is told by its count.
  click(index, event) {
    if (event.target.closest("a")) return;
    const node = this.rows[index];
    this.selectRow(index);
    if (node.rest || event.target.matches(".twisty") || event.detail === 2) this.toggle(node);
  }

  renderName(node) {
    const label = node.rest
      ? `${exact(node.rest.length)} more…`
      : this.tree.query.highlight(node.label ?? node.name);
    const indent = this.isFlat ? 12 : 4 + 14 * Math.min(node.depth, MAX_INDENT);
    return html(
      "div",
      {
        role: "gridcell",
        class: "name",
        title: node.name ?? null,
        style: `padding-left:${indent}px`,
      },
      !this.isFlat && html("span", {class: "twisty"}),
      label,
    );
  }

  renderRow(index) {
    const node = this.rows[index];
    const isParent = node.children.length > 0;
    const id = `${this.noun}-${index}`.replaceAll(" ", "-");
    if (node === this.selected) this.list.element.setAttribute("aria-activedescendant", id);
    const classes = ["row", isParent && "parent", node.zero && "zero", node.rest && "more"];
    const cells = node.rest
      ? []
      : this.columns.map((column) =>
          html(
            "div",
            {role: "gridcell", class: column.numeric ? "number" : null},
            column.cell(node),
          ),
        );
    return html(
      "div",
      {
        id,
        role: "row",
        class: classes.filter(Boolean).join(" "),
        "aria-level": node.depth + 1,
        "aria-selected": node === this.selected,
        "aria-expanded": isParent ? this.tree.isOpen(node) : null,
        click: (event) => this.click(index, event),
      },
      this.renderName(node),
      cells,
    );
  }
}
