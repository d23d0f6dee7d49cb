/* A toy compiler that logs events by function and phase, for queries in SQL.
 *
 *   tally cc -O2 compiler.c -o compiler
 *   TALLY_FILE=compile.tally ./compiler < sample.toy
 *   tally export --format sqlite compile.tally -o compile.db
 *   sqlite3 -box compile.db < queries.sql
 *
 * A line is a function: its name, then a postfix expression of digits, letters, + and *. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tally.h>

enum { MAX_CODE = 256 };

struct instruction {
  char op; /* `#` for a constant, else a variable's letter or an operator */
  unsigned value;
};

struct function {
  const char *name;
  struct instruction code[MAX_CODE];
  int length;
};

static bool is_operator(char op) { return op == '+' || op == '*'; }

static bool parse(struct function *function, const char *text) {
  int depth = 0;
  for (; *text; text++) {
    unsigned char byte = (unsigned char)*text;
    if (isspace(byte))
      continue;
    if (is_operator(*text) ? depth < 2 : !isalnum(byte))
      return false;
    depth += is_operator(*text) ? -1 : 1;
    function->code[function->length++] =
        (struct instruction){isdigit(byte) ? '#' : *text, byte - (unsigned)'0'};
  }
  return depth == 1;
}

static void fold(struct function *function) {
  struct instruction *code = function->code;
  int kept = 0;
  for (int i = 0; i < function->length; i++) {
    if (!is_operator(code[i].op) || code[kept - 1].op != '#' || code[kept - 2].op != '#') {
      code[kept++] = code[i];
      continue;
    }
    unsigned right = code[--kept].value, *left = &code[kept - 1].value;
    *left = code[i].op == '+' ? *left + right : *left * right;
    tally_event_uint("folded", *left);
  }
  function->length = kept;
}

static void simplify(struct function *function) {
  struct instruction *code = function->code;
  int kept = 0;
  for (int i = 0; i < function->length; i++) {
    if (is_operator(code[i].op) && code[kept - 1].op == '#' &&
        code[kept - 1].value == (code[i].op == '*')) {
      kept--;
      tally_event_int("identity", 1);
    } else {
      code[kept++] = code[i];
    }
  }
  function->length = kept;
}

static void emit(struct function *function) {
  printf("%s:\n", function->name);
  for (const struct instruction *at = function->code; at < function->code + function->length;
       at++) {
    if (at->op == '#')
      printf("  push %u\n", at->value);
    else if (is_operator(at->op))
      printf("  %s\n", at->op == '+' ? "add" : "mul");
    else
      printf("  load %c\n", at->op);
  }
}

static void run_phase(const char *name, void (*phase)(struct function *),
                      struct function *function) {
  TALLY_SCOPE(name);
  tally_push("phase", name);
  int before = function->length;
  phase(function);
  tally_event_int("removed", before - function->length);
  tally_pop("phase");
}

int main(void) {
  char line[MAX_CODE];
  for (int number = 1; fgets(line, sizeof line, stdin); number++) {
    TALLY_SCOPE("compile");
    struct function function = {.name = strtok(line, " \r\n")};
    const char *body = strtok(NULL, "\n");
    if (!function.name)
      continue;
    if (!body || !parse(&function, body)) {
      fprintf(stderr, "compiler: line %d is no function\n", number);
      return 1;
    }
    tally_push("fn", function.name);
    tally_event_int("size", function.length);
    run_phase("fold", fold, &function);
    run_phase("simplify", simplify, &function);
    run_phase("emit", emit, &function);
    tally_pop("fn");
  }
  return 0;
}
