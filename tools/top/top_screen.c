#include "top/top_screen.h"

#include "display/quantity.h"
#include "display/terminal.h"
#include "support/text.h"

#include <curses.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HEADING_LINES = 2, FOOTING_LINES = 1, ESCAPE_DELAY_MS = 50 };
enum { KEY_ESCAPE = 27, KEY_DELETE = 127, MIN_NAME_COLUMNS = 8 };

#define ROW_FORMAT "%14s %16s  %-5s  "

bool top_screen_open(void) {
  if (!newterm(NULL, stdout, stdin))
    return false;
  cbreak();
  noecho();
  keypad(stdscr, true);
  set_escdelay(ESCAPE_DELAY_MS);
  return true;
}

void top_screen_close(void) { endwin(); }

/* Adds users' text to the present line, shortened to what is left of it. */
static void add_fitted(const char *text) {
  struct terminal terminal = terminal_of(stdout);
  int room = COLS - getcurx(stdscr) - 1;
  if (room < MIN_NAME_COLUMNS)
    return;
  char *shown = text_escape(text, ESCAPE_CONTROLS);
  terminal_shorten(&terminal, shown, (size_t)room);
  addstr(shown);
  free(shown);
}

/* Adds plain text without letting it run on into the next line. Frees it. */
static void add_cut(char *text) {
  addnstr(text, COLS - getcurx(stdscr) - 1);
  free(text);
}

static struct number_text rate_text(const struct rate *rate) {
  if (rate->is_off && !(rate->per_second > 0))
    return (struct number_text){"off"};
  if (isnan(rate->per_second))
    return (struct number_text){"-"};
  if (rate->series->kind == KIND_TIMER)
    return duration_text(rate->per_second);
  if (rate->per_second == 0 || fabs(rate->per_second) >= 1000)
    return integer_text((int128)rate->per_second);
  return decimal_text(rate->per_second);
}

static void draw_row(int line, const struct rate *rate) {
  enum kind kind = rate->series->kind;
  struct number_text total =
      kind == KIND_TIMER ? duration_text((double)rate->total) : integer_text(rate->total);
  move(line, 0);
  attrset(rate->per_second == 0 ? A_DIM : A_NORMAL);
  add_cut(memory_format(ROW_FORMAT, rate_text(rate).text, total.text, kind_name(kind)));
  add_fitted(rate->title);
  attrset(A_NORMAL);
}

static bool is_shown(const struct top_screen *screen, const struct rate *rate) {
  return strcasestr(rate->title, screen->filter) ||
         strcmp(kind_name(rate->series->kind), screen->filter) == 0;
}

static size_t page_length(void) {
  int length = LINES - HEADING_LINES - FOOTING_LINES;
  return length > 1 ? (size_t)length : 1;
}

/* Returns how many rows pass the filter. */
static size_t draw_rows(struct top_screen *screen) {
  const struct rates *rates = &screen->rates;
  size_t count = 0;
  for (size_t i = 0; i < rates->count; i++)
    count += is_shown(screen, &rates->rows[i]);
  size_t last_first = count > page_length() ? count - page_length() : 0;
  if (screen->first_row > last_first)
    screen->first_row = last_first;
  for (size_t i = 0, place = 0; i < rates->count && place < screen->first_row + page_length();
       i++) {
    if (is_shown(screen, &rates->rows[i]) && place++ >= screen->first_row)
      draw_row(HEADING_LINES + (int)(place - 1 - screen->first_row), &rates->rows[i]);
  }
  return count;
}

static void draw_heading(const struct top_screen *screen, size_t shown) {
  move(0, 0);
  const struct rates *rates = &screen->rates;
  char *standby =
      memory_format(", %zu of %zu on standby are on", rates->switched_on, rates->on_standby);
  char *summary = memory_format("%s: %s%s, %zu of %zu rows%s", screen->title, screen->state,
                                screen->paused ? " (paused)" : "", shown, rates->count,
                                rates->on_standby ? standby : "");
  free(standby);
  attrset(A_BOLD);
  add_fitted(summary);
  free(summary);

  const char *titles[] = {
      [ORDER_RATE] = "PER SECOND", [ORDER_TOTAL] = "TOTAL", [ORDER_NAME] = "NAME"};
  char *sorted =
      memory_format("%c %s", screen->reversed == (screen->order == ORDER_NAME) ? 'v' : '^',
                    titles[screen->order]);
  titles[screen->order] = sorted;
  move(1, 0);
  attrset(A_REVERSE);
  add_cut(memory_format(ROW_FORMAT "%-*s", titles[ORDER_RATE], titles[ORDER_TOTAL], "KIND", COLS,
                        titles[ORDER_NAME]));
  attrset(A_NORMAL);
  free(sorted);
}

static void draw_footing(const struct top_screen *screen) {
  move(LINES - 1, 0);
  if (screen->typing == PROMPT_ON || screen->typing == PROMPT_OFF) {
    add_cut(memory_format("switch %s (a pattern, or Enter for all): ",
                          screen->typing == PROMPT_ON ? "on" : "off"));
    add_fitted(screen->pattern);
  } else if (screen->message) {
    add_fitted(screen->message);
  } else if (screen->typing || screen->filter[0]) {
    add_cut(memory_copy_text(screen->typing ? "filter: " : "Esc clears the filter: "));
    add_fitted(screen->filter);
  } else {
    add_cut(memory_format("q quit  / filter  sort: r rate, t total, n name  p pause%s",
                          screen->rates.on_standby ? "  o on  O off" : ""));
  }
  curs_set(screen->typing != PROMPT_NONE);
}

void top_screen_draw(struct top_screen *screen) {
  erase();
  draw_heading(screen, draw_rows(screen));
  draw_footing(screen);
  refresh();
}

static void edit(struct top_screen *screen, int key) {
  char *text = screen->typing == PROMPT_FILTER ? screen->filter : screen->pattern;
  size_t length = strlen(text);
  if (key == '\n' || key == KEY_ENTER) {
    screen->entered = screen->typing == PROMPT_FILTER ? PROMPT_NONE : screen->typing;
    screen->typing = PROMPT_NONE;
  } else if (key == KEY_BACKSPACE || key == KEY_DELETE || key == '\b') {
    while (length > 0 && (text[--length] & 0xc0) == 0x80) /* inside a UTF-8 character */
      ;
    text[length] = '\0';
  } else if (key >= ' ' && key < KEY_MIN && length < TOP_MAX_TYPED) {
    text[length] = (char)key;
    text[length + 1] = '\0';
  }
  screen->first_row = 0;
}

static void sort_by(struct top_screen *screen, enum rate_order order) {
  screen->reversed = order == screen->order && !screen->reversed;
  screen->order = order;
  screen->first_row = 0;
  rates_sort(&screen->rates, screen->order, screen->reversed);
}

static void scroll_up(struct top_screen *screen, size_t rows) {
  screen->first_row -= rows < screen->first_row ? rows : screen->first_row;
}

static void obey(struct top_screen *screen, int key) {
  switch (key) {
  case 'q':
    screen->quit = true;
    break;
  case '/':
    screen->typing = PROMPT_FILTER;
    break;
  case 'o':
  case 'O':
    screen->typing = key == 'o' ? PROMPT_ON : PROMPT_OFF;
    screen->pattern[0] = '\0';
    break;
  case 'p':
  case ' ':
    screen->paused = !screen->paused;
    break;
  case 'r':
    sort_by(screen, ORDER_RATE);
    break;
  case 't':
    sort_by(screen, ORDER_TOTAL);
    break;
  case 'n':
    sort_by(screen, ORDER_NAME);
    break;
  case KEY_UP:
  case KEY_PPAGE:
    scroll_up(screen, key == KEY_UP ? 1 : page_length());
    break;
  case KEY_DOWN:
  case KEY_NPAGE:
    screen->first_row += key == KEY_DOWN ? 1 : page_length();
    break;
  case KEY_HOME:
  case KEY_END:
    screen->first_row = key == KEY_HOME ? 0 : screen->rates.count;
    break;
  default:
    break;
  }
}

bool top_screen_take_key(struct top_screen *screen, int timeout_ms) {
  timeout(timeout_ms);
  int key = getch();
  if (key == ERR) {
    struct pollfd input = {.fd = STDIN_FILENO};
    return poll(&input, 1, 0) <= 0;
  }
  free(screen->message);
  screen->message = NULL;
  if (key == KEY_ESCAPE) {
    if (screen->typing == PROMPT_NONE || screen->typing == PROMPT_FILTER)
      screen->filter[0] = '\0';
    screen->typing = PROMPT_NONE;
  } else if (screen->typing) {
    edit(screen, key);
  } else {
    obey(screen, key);
  }
  return true;
}
