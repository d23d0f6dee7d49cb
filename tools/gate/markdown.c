/* The report for a pull request, in GitHub's dialect of Markdown, which GitLab reads too. The
 * verdict leads, and what fails is in view. All other rows are folded away. Users' text always
 * stands in a code span, where nothing is markup, a link or a mention. */
#include "gate/formats.h"
#include "gate/wording.h"
#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>

/* These keep a report well below the 65,536 characters of a comment on GitHub. */
enum { MOST_ROWS = 15, NAME_COLUMNS = 120, PLACE_BYTES = 60 };

struct report {
  struct terminal terminal;
  struct short_names names;
  const struct diff *diff;
  size_t most_rows;
};

/* The fence is longer than any run of backticks inside. A table is split at bars before code is
 * recognised, and readers disagree about a backslash before an escaped one. */
static void write_code(FILE *stream, const char *text, size_t length, bool in_table) {
  size_t fence = 1;
  for (size_t i = 0, run = 0; i < length; i++)
    if ((run = text[i] == '`' ? run + 1 : 0) >= fence)
      fence = run + 1;
  const char *padding = fence > 1 || *text == ' ' ? " " : "";
  for (size_t i = 0; i < fence; i++)
    fputc('`', stream);
  fputs(padding, stream);
  for (size_t i = 0; i < length; i++) {
    if (in_table && text[i] == '|')
      fputs("\\|", stream);
    else if (in_table && text[i] == '\\' && text[i + 1] == '|')
      fputs("\\x5c", stream);
    else
      fputc(text[i], stream);
  }
  fputs(padding, stream);
  for (size_t i = 0; i < fence; i++)
    fputc('`', stream);
}

/* Frees the name. */
static void write_name(const struct report *report, char *name) {
  char *escaped = text_escape(name, ESCAPE_CONTROLS);
  terminal_shorten(&report->terminal, escaped, NAME_COLUMNS);
  write_code(report->terminal.stream, escaped, strlen(escaped), true);
  free(escaped);
  free(name);
}

/* A record that has gone is shown in the new version of its file, where it has no line. */
static void write_place(const struct report *report, const struct change *change) {
  const struct record *record = change_record(change);
  enum side side = change->pair.records[AFTER] ? AFTER : BEFORE;
  const char *path =
      terminal_path(&report->terminal, path_after(report->diff->pairing.paths, side, record->file));
  while (strlen(path) > PLACE_BYTES && strchr(path, '/'))
    path = strchr(path, '/') + 1;
  write_name(report, record->line && side == AFTER ? memory_format("%s:%u", path, record->line)
                                                   : memory_copy_text(path));
}

static void write_row(struct report *report, const struct change *change) {
  FILE *stream = report->terminal.stream;
  struct cells cells = change_cells(report->diff, change);
  fputs("| ", stream);
  write_name(report, change_label(&report->names, &report->terminal, change));
  fprintf(stream, "%s%s | %s | %s | %s | %s | %s%s%s", change->field ? " " : "",
          change->field ? change->field : "", cells.means[BEFORE].text, cells.means[AFTER].text,
          cells.amount, cells.percent, change->fails ? "**" : "", cells.verdict,
          change->fails ? "**" : "");
  if (change_spread(change) > 0 && *cells.spread.text)
    fprintf(stream, "%sspread %s", *cells.verdict ? ", " : "", cells.spread.text);
  fputs(" | ", stream);
  if (!change->family && change_record(change)->file)
    write_place(report, change);
  fputs(" |\n", stream);
}

static void write_rest(const struct report *report, size_t count) {
  if (count > report->most_rows)
    fprintf(report->terminal.stream, "\n%zu more rows are left out; `--all` shows them.\n",
            count - report->most_rows);
}

/* Without a gate, every change is of interest. */
static bool is_in_view(const struct diff *diff, const struct change *change) {
  return change->fails || (change->evidence != EVIDENCE_NOISY && (change->family || !diff->gated));
}

static void write_tables(struct report *report, bool in_view) {
  for (struct section_of_changes section = {0}; diff_next_section(report->diff, &section);) {
    size_t rows = 0;
    for (size_t i = 0; i < section.count; i++) {
      if (is_in_view(report->diff, section.changes[i]) != in_view)
        continue;
      if (rows == 0)
        fprintf(report->terminal.stream,
                "\n| %s | old | new | change | %% | | where |\n|:--|--:|--:|--:|--:|:--|:--|\n",
                section.title);
      if (rows++ < report->most_rows)
        write_row(report, section.changes[i]);
    }
    write_rest(report, rows);
  }
}

static void write_other_changes(struct report *report) {
  size_t count = 0;
  for (size_t i = 0; i < report->diff->change_count; i++)
    count += !is_in_view(report->diff, report->diff->changes[i]);
  if (count == 0)
    return;
  fprintf(report->terminal.stream, "\n<details><summary>%zu %s%s</summary>\n", count,
          report->diff->failures || !report->diff->gated ? "other change" : "change",
          count == 1 ? "" : "s");
  write_tables(report, false);
  fputs("\n</details>\n", report->terminal.stream);
}

static void write_renames(struct report *report) {
  FILE *stream = report->terminal.stream;
  const struct diff *diff = report->diff;
  if (diff->rename_count == 0)
    return;
  fprintf(stream,
          "\n<details><summary>%zu renamed or renumbered</summary>\n\n"
          "| old | new | |\n|:--|:--|:--|\n",
          diff->rename_count);
  for (size_t i = 0; i < diff->rename_count && i < report->most_rows; i++) {
    char *labels[SIDES];
    rename_labels(&report->names, diff->renames[i], labels);
    for (int side = 0; side < SIDES; side++) {
      fputs(side == BEFORE ? "| " : " | ", stream);
      write_name(report, labels[side]);
    }
    fprintf(stream, " | %s |\n", diff->renames[i]->uncertain ? "uncertain" : "");
  }
  write_rest(report, diff->rename_count);
  fputs("\n</details>\n", stream);
}

/* The length of the rule or path that starts the text, or 0 for an ordinary word. */
static size_t code_length(const char *text) {
  const char *quote = *text == '\'' ? strchr(text + 1, '\'') : NULL;
  if (quote && strchr(" ,;:", quote[1]))
    return (size_t)(quote + 1 - text);
  size_t length = strcspn(text, " ");
  length -= length > 1 && strchr(",;:.", text[length - 1]);
  for (size_t i = 0; i < length; i++)
    if (!isalnum((unsigned char)text[i]) && text[i] != '%' &&
        !(i && text[i] == '.' && isdigit((unsigned char)text[i - 1])))
      return length;
  return 0;
}

static void write_sentence(FILE *stream, const char *lead, const char *sentence) {
  char *escaped = text_escape(sentence, ESCAPE_CONTROLS);
  fputs(lead, stream);
  for (const char *at = escaped; *at;) {
    size_t code = code_length(at);
    size_t quotes = code > 2 && *at == '\'' && at[code - 1] == '\'';
    if (code)
      write_code(stream, at + quotes, code - 2 * quotes, false);
    size_t plain = strcspn(at += code, " ");
    plain += strspn(at + plain, " ");
    fwrite(at, 1, plain, stream);
    at += plain;
  }
  fputc('\n', stream);
  free(escaped);
}

static void write_verdict(void *stream, enum tone tone, const char *sentence) {
  if (tone == TONE_PASSED || tone == TONE_FAILED)
    write_sentence(stream, "### ", sentence);
}

static void write_loss(void *stream, enum tone tone, const char *sentence) {
  if (tone == TONE_LOSS)
    write_sentence(stream, "\n**Lost:** ", sentence);
}

static void write_note(void *stream, enum tone tone, const char *sentence) {
  if (tone == TONE_PLAIN || tone == TONE_NOTE)
    write_sentence(stream, tone == TONE_NOTE ? "\nNote: " : " ", sentence);
}

void diff_write_markdown(FILE *stream, const struct diff *diff, const struct diff_options *options,
                         size_t top) {
  struct report report = {.terminal = terminal_of(stream),
                          .names.profiles = {diff->profiles[BEFORE], diff->profiles[AFTER]},
                          .diff = diff,
                          .most_rows = top ? top : MOST_ROWS};
  report.terminal.unicode = true;
  if (!diff->gated)
    fputs("### What changed\n", stream);
  diff_describe(diff, options, write_verdict, stream);
  diff_describe(diff, options, write_loss, stream);
  write_tables(&report, true);
  write_other_changes(&report);
  write_renames(&report);
  char *runs = diff_runs_text(diff);
  fprintf(stream, "\n%s", runs);
  free(runs);
  diff_describe(diff, options, write_note, stream);
  short_names_free(&report.names);
}
