#include "display/quantity.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const struct number_text dash = {"-"};

struct number_text ratio_text(long double part, long double whole) {
  if (whole == 0)
    return dash;
  return fabsl(part / whole) < 1.1 ? share_text(part, whole) : decimal_text((double)(part / whole));
}

struct number_text share_text(long double part, long double whole) {
  if (whole == 0)
    return dash;
  struct number_text result;
  long double percent = part == 0 ? 0 : 100 * part / whole;
  snprintf(result.text, sizeof result.text, "%.2Lf%%", percent);
  const char *digits = result.text + (percent < 0);
  if (part != 0 && strcmp(digits, "0.00%") == 0)
    return percent < 0 ? (struct number_text){">-0.01%"} : (struct number_text){"<0.01%"};
  if (part != whole && strcmp(result.text, "100.00%") == 0)
    return fabsl(part) < fabsl(whole) ? (struct number_text){">99.99%"}
                                      : (struct number_text){">100%"};
  return result;
}

/* How many decimals give a number below 1000 three digits. */
static int three_digits(double value) { return (fabs(value) < 99.95) + (fabs(value) < 9.995); }

struct number_text duration_text(double nanoseconds) {
  static const char *const units[] = {"ns", "us", "ms", "s"};
  size_t unit = 0;
  double value = nanoseconds;
  for (; fabs(value) >= 999.5 && unit < 3; unit++)
    value /= 1000;
  struct number_text result;
  int decimals = unit == 0 && value == round(value) ? 0 : three_digits(value);
  snprintf(result.text, sizeof result.text, "%.*f %s", decimals, value, units[unit]);
  return result;
}

struct number_text decimal_text(double value) {
  struct number_text result;
  bool ordinary = value == 0 || (fabs(value) >= 0.1 && fabs(value) < 1e15);
  snprintf(result.text, sizeof result.text, ordinary ? "%.2f" : "%.3g", value);
  return result;
}

struct number_text amount_text(struct number amount, bool nanoseconds) {
  return nanoseconds ? duration_text(number_as_double(amount)) : number_text(amount);
}

struct number_text average_text(double mean, bool nanoseconds) {
  return nanoseconds ? duration_text(mean) : decimal_text(mean);
}
