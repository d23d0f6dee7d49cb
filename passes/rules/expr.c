/* Precedence climbing, straight over the source text, where quotes are as good as blanks
 * unless a text is expected. */
#include "rules/expr.h"

#include "rules/literal.h"
#include "rules/memory.h"
#include "rules/nearest.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { MAX_ARGUMENT = 65535, CHOICE_PRECEDENCE = 1, UNARY_PRECEDENCE = 12 };

/* C's precedence. A symbol comes before any that is its prefix. */
static const struct binary_operator {
  const char *symbol;
  enum tally_expr_kind kind;
  int precedence;
} binary_operators[] = {
    {"?", TALLY_EXPR_CHOICE, CHOICE_PRECEDENCE},
    {"||", TALLY_EXPR_OR, 2},
    {"&&", TALLY_EXPR_AND, 3},
    {"|", TALLY_EXPR_BIT_OR, 4},
    {"^", TALLY_EXPR_BIT_XOR, 5},
    {"&", TALLY_EXPR_BIT_AND, 6},
    {"==", TALLY_EXPR_EQUAL, 7},
    {"!=", TALLY_EXPR_NOT_EQUAL, 7},
    {"<<", TALLY_EXPR_SHIFT_LEFT, 9},
    {">>", TALLY_EXPR_SHIFT_RIGHT, 9},
    {"<=", TALLY_EXPR_LESS_EQUAL, 8},
    {"<", TALLY_EXPR_LESS, 8},
    {">=", TALLY_EXPR_GREATER_EQUAL, 8},
    {">", TALLY_EXPR_GREATER, 8},
    {"+", TALLY_EXPR_ADD, 10},
    {"-", TALLY_EXPR_SUBTRACT, 10},
    {"*", TALLY_EXPR_MULTIPLY, 11},
    {"/", TALLY_EXPR_DIVIDE, 11},
    {"%", TALLY_EXPR_REMAINDER, 11},
};

static const struct {
  const char *symbol;
  enum tally_expr_kind kind;
} unary_operators[] = {{"-", TALLY_EXPR_NEGATE},
                       {"!", TALLY_EXPR_NOT},
                       {"~", TALLY_EXPR_COMPLEMENT},
                       {"*", TALLY_EXPR_DEREFERENCE}};

static const struct function {
  const char *name;
  enum tally_expr_kind kind;
  unsigned least, most; /* operands */
} functions[] = {{"min", TALLY_EXPR_MIN, 2, 2},      {"max", TALLY_EXPR_MAX, 2, 2},
                 {"int", TALLY_EXPR_INT, 1, 1},      {"unsigned", TALLY_EXPR_UNSIGNED, 1, 1},
                 {"str", TALLY_EXPR_STR, 1, 2},      {"now", TALLY_EXPR_NOW, 1, 1},
                 {"before", TALLY_EXPR_BEFORE, 1, 1}};

struct parser {
  const struct tally_lexer *lexer;
  const char *position, *end;
  struct tally_mentions *mentions;
  unsigned depth;  /* of the recursion, which parentheses deepen without adding to the tree */
  bool wants_text; /* a quote before the next operand begins a string */
  /* The value's text so far: the source up to `copied`, without the filler between its tokens. */
  char *text_end;
  const char *copied;
};

/* A tree, or NULL after an error. */
struct operand {
  struct tally_expr *tree;
  unsigned height;
};

static struct operand parse_expression(struct parser *parser, int least_precedence);

static void free_tree(struct tally_expr *tree) {
  if (!tree)
    return;
  free_tree(tree->left);
  free_tree(tree->right);
  free(tree->name);
  free(tree);
}

static struct operand discard(struct operand operand) {
  free_tree(operand.tree);
  return (struct operand){0};
}

static bool is_filler(char c) { return c == '"' || isspace((unsigned char)c); }

static const char *skip_filler(const struct parser *parser, const char *p) {
  while (p < parser->end && is_filler(*p))
    p++;
  return p;
}

/* Looks ahead: what follows the symbol, if that is the next thing from `p` on. Passes NULL on. */
static const char *after(const struct parser *parser, const char *p, const char *symbol) {
  size_t length = strlen(symbol);
  p = p ? skip_filler(parser, p) : NULL;
  return p && (size_t)(parser->end - p) >= length && !memcmp(p, symbol, length) ? p + length : NULL;
}

static bool looking_at(const struct parser *parser, const char *symbol) {
  return after(parser, parser->position, symbol) != NULL;
}

static bool accept(struct parser *parser, const char *symbol) {
  if (!looking_at(parser, symbol))
    return false;
  parser->position = after(parser, parser->position, symbol);
  return true;
}

static bool fail_expecting(const struct parser *parser, const char *what) {
  const char *place = skip_filler(parser, parser->position);
  size_t left = (size_t)(parser->end - place);
  if (left == 0)
    return tally_lexer_fail(parser->lexer, place, "expected %s, but the value ends", what);
  return tally_lexer_fail(parser->lexer, place, "expected %s, not '%.*s'", what,
                          left < 40 ? (int)left : 40, place);
}

static void copy_text(struct parser *parser, const char *end, bool keep_filler) {
  for (; parser->copied < end; parser->copied++)
    if (keep_filler || !is_filler(*parser->copied))
      *parser->text_end++ = *parser->copied;
}

static void mention(const char **first, const char *place) {
  if (!*first)
    *first = place;
}

static bool needs_types(enum tally_expr_kind kind) {
  switch (kind) {
  case TALLY_EXPR_FIELD:
  case TALLY_EXPR_INDEX:
  case TALLY_EXPR_DEREFERENCE:
  case TALLY_EXPR_STR:
  case TALLY_EXPR_INT:
  case TALLY_EXPR_BEFORE:
  case TALLY_EXPR_NOW:
  case TALLY_EXPR_REAL:
  /* These depend on whether an operand is unsigned. */
  case TALLY_EXPR_DIVIDE:
  case TALLY_EXPR_REMAINDER:
  case TALLY_EXPR_SHIFT_RIGHT:
    return true;
  default:
    return false;
  }
}

/* Records that the tree was written from `start` up to the present position. */
static struct operand locate(const struct parser *parser, struct operand operand,
                             const char *start) {
  if (operand.tree) {
    operand.tree->column = tally_lexer_position(parser->lexer, start).column;
    operand.tree->length = (uint32_t)(parser->position - start);
    if (needs_types(operand.tree->kind))
      mention(&parser->mentions->types, start);
  }
  return operand;
}

static void fail_too_deep(const struct parser *parser) {
  tally_lexer_fail(parser->lexer, parser->position, "the expression nests more than %d deep",
                   TALLY_MAX_EXPR_HEIGHT);
}

static struct operand leaf(enum tally_expr_kind kind, int64_t number) {
  struct tally_expr *tree = tally_rules_allocate(sizeof *tree);
  *tree = (struct tally_expr){.kind = kind, .number = number};
  return (struct operand){tree, 1};
}

static struct operand join(const struct parser *parser, enum tally_expr_kind kind,
                           struct operand left, struct operand right) {
  struct operand parent = leaf(kind, 0);
  parent.tree->left = left.tree;
  parent.tree->right = right.tree;
  parent.height += left.height > right.height ? left.height : right.height;
  if (parent.height <= TALLY_MAX_EXPR_HEIGHT)
    return parent;
  fail_too_deep(parser);
  return discard(parent);
}

static struct operand wrap(const struct parser *parser, enum tally_expr_kind kind,
                           struct operand operand) {
  return operand.tree ? join(parser, kind, operand, (struct operand){0}) : operand;
}

/* Requires the symbol after the operand. */
static struct operand close_with(struct parser *parser, struct operand operand, char symbol) {
  if (!operand.tree || accept(parser, (char[]){symbol, '\0'}))
    return operand;
  fail_expecting(parser, (char[]){'\'', symbol, '\'', '\0'});
  return discard(operand);
}

static struct operand parse_enclosed(struct parser *parser, char closing) {
  return close_with(parser, parse_expression(parser, CHOICE_PRECEDENCE), closing);
}

static struct operand parse_arguments(struct parser *parser, const struct function *function) {
  struct operand left = parse_expression(parser, CHOICE_PRECEDENCE);
  if (function->least == 1 && (function->most == 1 || !looking_at(parser, ",")))
    return wrap(parser, function->kind, close_with(parser, left, ')'));
  left = close_with(parser, left, ',');
  struct operand right = left.tree ? parse_enclosed(parser, ')') : left;
  return right.tree ? join(parser, function->kind, left, right) : discard(left);
}

static struct operand parse_call(struct parser *parser, const char *name, const char *place) {
  const char *nearest = NULL;
  for (const struct function *f = functions; f < functions + COUNT_OF(functions); f++) {
    if (strcmp(name, f->name) == 0) {
      if (f->kind == TALLY_EXPR_BEFORE)
        mention(&parser->mentions->before, place);
      return parse_arguments(parser, f);
    }
    if (tally_misspelling(name, f->name) <
        (nearest ? tally_misspelling(name, nearest) : (size_t)SIZE_MAX))
      nearest = f->name;
  }
  if (nearest)
    tally_lexer_fail(parser->lexer, place, "unknown function '%.60s'; did you mean '%s'?", name,
                     nearest);
  else
    tally_lexer_fail(parser->lexer, place,
                     "unknown function '%.60s': there are min, max, int, unsigned, str, now and "
                     "before",
                     name);
  return (struct operand){0};
}

static struct operand parse_variable(const struct parser *parser, const char *name,
                                     const char *place) {
  struct tally_mentions *mentions = parser->mentions;
  const struct {
    const char *name, **first;
    enum tally_expr_kind kind;
  } terms[] = {{"ret", &mentions->ret, TALLY_EXPR_RET},
               {"trips", &mentions->trips, TALLY_EXPR_TRIPS},
               {"delta", &mentions->delta, TALLY_EXPR_DELTA}};
  for (size_t i = 0; i < COUNT_OF(terms); i++) {
    if (strcmp(name, terms[i].name) == 0) {
      mention(terms[i].first, place);
      return leaf(terms[i].kind, 0);
    }
  }
  int64_t number;
  if (strncmp(name, "arg", 3) == 0 && tally_parse_integer(name + 3, 0, MAX_ARGUMENT, &number))
    return leaf(TALLY_EXPR_ARGUMENT, number);
  mention(strcmp(name, TALLY_ELAPSED) == 0 ? &mentions->elapsed : &mentions->name, place);
  struct operand named = leaf(TALLY_EXPR_NAME, 0);
  named.tree->name = tally_rules_copy(name, strlen(name));
  return named;
}

/* Takes a name with any `::` in it, for the caller to free. NULL after an error. */
static char *take_name(struct parser *parser, const char *expected) {
  const char *start = skip_filler(parser, parser->position), *p = start;
  while (p < parser->end) {
    size_t colons = parser->end - p > 2 && p[0] == ':' && p[1] == ':' ? 2 : 0;
    if (!tally_is_identifier_character(p[colons]))
      break;
    p += colons + 1;
  }
  if (p == start) {
    fail_expecting(parser, expected);
    return NULL;
  }
  parser->position = p;
  return tally_rules_copy(start, (size_t)(p - start));
}

static struct operand parse_word(struct parser *parser, const char *start) {
  char *word = take_name(parser, "a number, a name or '('");
  if (!word)
    return (struct operand){0};
  struct operand operand =
      accept(parser, "(") ? parse_call(parser, word, start) : parse_variable(parser, word, start);
  free(word);
  return locate(parser, operand, start);
}

static struct operand parse_literal(struct parser *parser, tally_literal_reader *read,
                                    const char *start) {
  struct operand literal = leaf(TALLY_EXPR_CONSTANT, 0);
  const char *end = read(parser->lexer, start, parser->end, literal.tree);
  if (!end)
    return discard(literal);
  copy_text(parser, start, false);
  copy_text(parser, end, true);
  parser->position = end;
  return locate(parser, literal, start);
}

/* Where a string begins, if one is next: after `str(X)==`, or as in `"GET"==str(X)`. */
static const char *find_string(const struct parser *parser) {
  const char *quote = parser->position;
  while (quote < parser->end && isspace((unsigned char)*quote))
    quote++;
  if (quote == parser->end || *quote != '"')
    return NULL;
  const char *p = quote + 1;
  while (p < parser->end && *p != '"')
    p += *p == '\\' && p + 1 < parser->end ? 2 : 1;
  const char *other = after(parser, p, "==") ? after(parser, p, "==") : after(parser, p, "!=");
  const char *inner = after(parser, after(parser, other, "before"), "(");
  bool precedes_text = after(parser, after(parser, inner ? inner : other, "str"), "(");
  return parser->wants_text || precedes_text ? quote : NULL;
}

static struct operand parse_primary(struct parser *parser, const char *start) {
  if (accept(parser, "("))
    return parse_enclosed(parser, ')');
  if (looking_at(parser, "'"))
    return parse_literal(parser, tally_read_character, start);
  const char *digit = start + looking_at(parser, ".");
  if (digit < parser->end && isdigit((unsigned char)*digit))
    return parse_literal(parser, tally_read_number, start);
  return parse_word(parser, start);
}

static struct operand parse_field(struct parser *parser, struct operand object, bool arrow) {
  struct operand field = wrap(parser, TALLY_EXPR_FIELD, object);
  if (!field.tree)
    return field;
  const char *start = skip_filler(parser, parser->position);
  field.tree->number = arrow;
  field.tree->name = take_name(parser, "the name of a field");
  if (field.tree->name && looking_at(parser, "("))
    tally_lexer_fail(parser->lexer, start, "a rule cannot call '%.60s': name a field instead",
                     field.tree->name);
  return field.tree->name && !looking_at(parser, "(") ? field : discard(field);
}

static struct operand parse_postfix(struct parser *parser, const char *start) {
  struct operand operand = parse_primary(parser, start);
  while (operand.tree) {
    bool arrow = accept(parser, "->");
    if (arrow || accept(parser, ".")) {
      operand = parse_field(parser, operand, arrow);
    } else if (accept(parser, "[")) {
      struct operand index = parse_enclosed(parser, ']');
      operand = index.tree ? join(parser, TALLY_EXPR_INDEX, operand, index) : discard(operand);
    } else {
      break;
    }
    operand = locate(parser, operand, start);
  }
  return operand;
}

static struct operand parse_operand(struct parser *parser) {
  const char *string = find_string(parser), *start = skip_filler(parser, parser->position);
  parser->wants_text = false;
  if (string)
    return parse_literal(parser, tally_read_string, string);
  for (size_t i = 0; i < COUNT_OF(unary_operators); i++) {
    if (accept(parser, unary_operators[i].symbol)) {
      struct operand operand = parse_expression(parser, UNARY_PRECEDENCE);
      return locate(parser, wrap(parser, unary_operators[i].kind, operand), start);
    }
  }
  return accept(parser, "+") ? parse_expression(parser, UNARY_PRECEDENCE)
                             : parse_postfix(parser, start);
}

static const struct binary_operator *peek_operator(const struct parser *parser) {
  for (size_t i = 0; i < COUNT_OF(binary_operators); i++)
    if (looking_at(parser, binary_operators[i].symbol))
      return &binary_operators[i];
  return NULL;
}

/* What follows a `?`. */
static struct operand parse_alternatives(struct parser *parser) {
  struct operand first = parse_enclosed(parser, ':');
  struct operand second = first.tree ? parse_expression(parser, CHOICE_PRECEDENCE) : first;
  return second.tree ? join(parser, TALLY_EXPR_ALTERNATIVES, first, second) : discard(first);
}

/* A field counts too, so that comparing one with a string can be answered with advice. */
static bool may_be_text(const struct tally_expr *tree) {
  if (tree->kind == TALLY_EXPR_BEFORE || tree->kind == TALLY_EXPR_NOW)
    return may_be_text(tree->left);
  if (tree->kind == TALLY_EXPR_CHOICE)
    return may_be_text(tree->right->left);
  return tree->kind == TALLY_EXPR_STR || tree->kind == TALLY_EXPR_FIELD;
}

static struct operand parse_operators(struct parser *parser, int least_precedence) {
  const char *start = skip_filler(parser, parser->position);
  struct operand left = parse_operand(parser);
  for (const struct binary_operator *op;
       left.tree && (op = peek_operator(parser)) && op->precedence >= least_precedence;) {
    accept(parser, op->symbol);
    parser->wants_text = op->kind >= TALLY_EXPR_EQUAL && op->kind <= TALLY_EXPR_GREATER_EQUAL &&
                         may_be_text(left.tree);
    struct operand right = op->kind == TALLY_EXPR_CHOICE
                               ? parse_alternatives(parser)
                               : parse_expression(parser, op->precedence + 1);
    left = right.tree ? locate(parser, join(parser, op->kind, left, right), start) : discard(left);
  }
  return left;
}

static struct operand parse_expression(struct parser *parser, int least_precedence) {
  if (parser->depth == TALLY_MAX_EXPR_HEIGHT) {
    fail_too_deep(parser);
    return (struct operand){0};
  }
  parser->depth++;
  struct operand operand = parse_operators(parser, least_precedence);
  parser->depth--;
  return operand;
}

bool tally_value_parse(struct tally_lexer *lexer, size_t words, struct tally_value *value,
                       struct tally_mentions *mentions) {
  const char *start = lexer->words[lexer->next].start;
  lexer->next += words;
  const char *end = lexer->words[lexer->next - 1].end;
  value->text = tally_rules_allocate((size_t)(end - start) + 1);
  struct parser parser = {lexer, start, end, mentions, .text_end = value->text, .copied = start};
  value->tree = parse_expression(&parser, CHOICE_PRECEDENCE).tree;
  if (!value->tree)
    return false;
  const char *rest = skip_filler(&parser, parser.position);
  if (looking_at(&parser, "="))
    return tally_lexer_fail(lexer, rest, "rules have no operator '=': compare with '=='");
  if (rest != end)
    return fail_expecting(&parser, "an operator or a clause");
  copy_text(&parser, end, false);
  return true;
}

void tally_value_free(struct tally_value *value) {
  free_tree(value->tree);
  free(value->text);
}
