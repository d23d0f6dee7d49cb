/* The screen of `tally top`, and its keys. */
#ifndef TALLY_TOP_TOP_SCREEN_H
#define TALLY_TOP_TOP_SCREEN_H

#include "top/rates.h"

enum { TOP_MAX_TYPED = 200 };

enum top_prompt { PROMPT_NONE, PROMPT_FILTER, PROMPT_ON, PROMPT_OFF };

struct top_screen {
  const char *title;
  const char *state; /* of the program, or why it cannot be read */
  struct rates rates;
  enum rate_order order;
  bool reversed, paused, quit;
  enum top_prompt typing;
  char filter[TOP_MAX_TYPED + 1], pattern[TOP_MAX_TYPED + 1];
  enum top_prompt entered; /* what `pattern` was entered for; the caller acts and clears this */
  char *message;           /* the caller's, which stands at the foot until the next key frees it */
  size_t first_row;
};

/* False if the terminal's type is unknown. */
bool top_screen_open(void);
void top_screen_close(void);
void top_screen_draw(struct top_screen *screen);
/* Acts on the next key, if one comes within the timeout. False if the terminal has gone. */
bool top_screen_take_key(struct top_screen *screen, int timeout_ms);

#endif
