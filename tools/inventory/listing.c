#include "inventory/listing.h"

#include "inventory/names.h"
#include "rules/site_name.h"
#include "support/memory.h"
#include "support/text.h"

#include <stdlib.h>
#include <sys/param.h>

enum { WIDEST_ALIGNED_PLACE = 40 };

struct listed_site {
  const struct inventory *inventory;
  const struct tally_inventory_site *site;
  const char *file; /* as it is shown */
  enum tally_point point;
  uint32_t rule;
};

static void add_site(void *closure, const struct chosen_site *chosen) {
  struct site_list *list = closure;
  if (chosen->site->is_hidden)
    return;
  for (size_t i = 0; i < chosen->rules.count; i++)
    if (list->rules->rules[chosen->rules.items[i]].action == TALLY_ACTION_EXCLUDE)
      return;
  const struct inventory *inventory = chosen->inventory;
  const char *file = inventory_text(inventory, inventory_name(inventory, chosen->site->file)->full);
  list->sites = memory_reserve(list->sites, &list->capacity, list->count + chosen->rules.count,
                               sizeof *list->sites);
  for (size_t i = 0; i < chosen->rules.count; i++)
    list->sites[list->count++] =
        (struct listed_site){inventory, chosen->site, terminal_path(list->terminal, file),
                             chosen->point, chosen->rules.items[i]};
}

void site_list_add(struct site_list *list, struct selection *selection,
                   const struct inventory *inventory) {
  selection_visit(selection, inventory, add_site, list);
}

static const char *full_name(const struct listed_site *listed, uint32_t index) {
  return inventory_text(listed->inventory, inventory_name(listed->inventory, index)->full);
}

static int compare_numbers(uint32_t a, uint32_t b) { return (a > b) - (a < b); }

/* The project's own files come before those that it includes from elsewhere. */
static int compare_sites(const void *left, const void *right) {
  const struct listed_site *a = left, *b = right;
  int order = compare_numbers(a->rule, b->rule);
  order = order ? order : compare_numbers(*a->file == '/', *b->file == '/');
  order = order || a->file == b->file ? order : strcmp(a->file, b->file);
  order = order ? order : compare_numbers(a->site->line, b->site->line);
  order = order ? order : strcmp(full_name(a, a->site->holder), full_name(b, b->site->holder));
  order = order ? order : strcmp(full_name(a, a->site->subject), full_name(b, b->site->subject));
  order = order ? order : compare_numbers(a->site->ordinal, b->site->ordinal);
  return order ? order
               : strverscmp(inventory_text(a->inventory, a->site->outcome),
                            inventory_text(b->inventory, b->site->outcome));
}

static void sort_and_merge(struct site_list *list) {
  if (list->count == 0)
    return;
  qsort(list->sites, list->count, sizeof *list->sites, compare_sites);
  size_t kept = 1;
  for (size_t i = 1; i < list->count; i++)
    if (compare_sites(&list->sites[kept - 1], &list->sites[i]) != 0)
      list->sites[kept++] = list->sites[i];
  list->count = kept;
}

static size_t place_width(const struct listed_site *listed) {
  size_t width = terminal_columns(listed->file) + (listed->site->line != 0);
  for (uint32_t rest = listed->site->line; rest > 0; rest /= 10)
    width++;
  return width;
}

/* Takes `text`. */
static void print_text(FILE *stream, char *text) {
  text_write(stream, text, ESCAPE_CONTROLS);
  free(text);
}

static char *shown_name(const struct listed_site *listed, uint32_t index, bool with_parameters) {
  return name_spelling(
      listed->inventory, index,
      (struct tally_cxx_style){.levels = 1, .own_arguments = true, .parameters = with_parameters});
}

static char *record_name(const struct listed_site *listed) {
  const struct tally_inventory_site *site = listed->site;
  char *named = shown_name(listed, site->subject ? site->subject : site->holder, true);
  char *name = tally_site_name(listed->point, named, site->ordinal,
                               inventory_text(listed->inventory, site->outcome));
  free(named);
  return name;
}

static void print_site(const struct terminal *terminal, const struct listed_site *listed,
                       size_t width) {
  FILE *stream = terminal->stream;
  const struct tally_inventory_site *site = listed->site;
  const struct tally_inventory_name *holder = inventory_name(listed->inventory, site->holder);
  fputs(terminal_style(terminal, STYLE_DIM), stream);
  text_write(stream, listed->file, ESCAPE_CONTROLS);
  if (site->line != 0)
    fprintf(stream, ":%u", site->line);
  fprintf(stream, "%s%*s  ", terminal_style(terminal, STYLE_PLAIN),
          (int)(width - MIN(width, place_width(listed))), "");

  if (listed->point == TALLY_POINT_ENTRY) {
    print_text(stream, shown_name(listed, site->holder, !holder->signature));
    text_write(stream, inventory_text(listed->inventory, holder->signature), ESCAPE_CONTROLS);
  } else {
    print_text(stream, record_name(listed));
    if (site->subject || listed->point == TALLY_POINT_LINE) {
      fputs("  in ", stream);
      print_text(stream, shown_name(listed, site->holder, false));
    }
  }
  putc('\n', stream);
}

static void print_heading(const struct terminal *terminal, const struct tally_rule *rule,
                          size_t count) {
  fputs(terminal_style(terminal, STYLE_BOLD), terminal->stream);
  text_write(terminal->stream, rule->text, ESCAPE_CONTROLS);
  fputs(terminal_style(terminal, STYLE_PLAIN), terminal->stream);
  if (rule->late)
    fputs(": its sites are chosen after optimisation\n", terminal->stream);
  else
    fprintf(terminal->stream, ": %zu %s\n", count, count == 1 ? "site" : "sites");
}

void site_list_print(struct site_list *list, bool by_rule) {
  sort_and_merge(list);
  size_t next = 0;
  for (uint32_t id = 0; id < list->rules->count; id++) {
    const struct tally_rule *rule = &list->rules->rules[id];
    size_t end = next, width = 0;
    for (; end < list->count && list->sites[end].rule == id; end++)
      if (place_width(&list->sites[end]) <= WIDEST_ALIGNED_PLACE)
        width = MAX(width, place_width(&list->sites[end]));
    if (by_rule && rule->action != TALLY_ACTION_EXCLUDE)
      print_heading(list->terminal, rule, end - next);
    for (; next < end; next++) {
      fputs(by_rule ? "  " : "", list->terminal->stream);
      print_site(list->terminal, &list->sites[next], width);
    }
  }
}

void site_list_free(struct site_list *list) { free(list->sites); }
