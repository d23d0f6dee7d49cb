/* Precedence climbing, straight over the source text, where quotes are as good as blanks. */
#include "rules/expr.h"

#include "rules/memory.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { MAX_ARGUMENT = 65535, UNARY_PRECEDENCE = 8 };

/* C's precedence. A symbol comes before any that is its prefix. */
static const struct binary_operator {
  const char *symbol;
  enum tally_expr_kind kind;
  int precedence; /* 0 for C's operators that rules lack */
} binary_operators[] = {
    {.symbol = "<<"},
    {.symbol = ">>"},
    {.symbol = "->"},
    {"||", TALLY_EXPR_OR, 1},
    {"&&", TALLY_EXPR_AND, 2},
    {"&", TALLY_EXPR_BIT_AND, 3},
    {"==", TALLY_EXPR_EQUAL, 4},
    {"!=", TALLY_EXPR_NOT_EQUAL, 4},
    {"<=", TALLY_EXPR_LESS_EQUAL, 5},
    {"<", TALLY_EXPR_LESS, 5},
    {">=", TALLY_EXPR_GREATER_EQUAL, 5},
    {">", TALLY_EXPR_GREATER, 5},
    {"+", TALLY_EXPR_ADD, 6},
    {"-", TALLY_EXPR_SUBTRACT, 6},
    {"*", TALLY_EXPR_MULTIPLY, 7},
    {.symbol = "/"},
    {.symbol = "%"},
    {.symbol = "|"},
    {.symbol = "^"},
    {.symbol = "="},
};

static const struct function {
  const char *name;
  enum tally_expr_kind kind;
  bool binary;
} functions[] = {{"unsigned", TALLY_EXPR_UNSIGNED, false},
                 {"min", TALLY_EXPR_MIN, true},
                 {"max", TALLY_EXPR_MAX, true}};

struct parser {
  const struct tally_lexer *lexer;
  const char *position, *end;
  struct tally_mentions *mentions;
  unsigned depth; /* of the recursion, which parentheses deepen without adding to the tree */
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

static bool looking_at(struct parser *parser, const char *symbol) {
  while (parser->position < parser->end && is_filler(*parser->position))
    parser->position++;
  return (size_t)(parser->end - parser->position) >= strlen(symbol) &&
         memcmp(parser->position, symbol, strlen(symbol)) == 0;
}

static bool accept(struct parser *parser, const char *symbol) {
  if (!looking_at(parser, symbol))
    return false;
  parser->position += strlen(symbol);
  return true;
}

static bool fail_expecting(const struct parser *parser, const char *what) {
  size_t left = (size_t)(parser->end - parser->position);
  if (left == 0)
    return tally_lexer_fail(parser->lexer, parser->position, "expected %s, but the value ends",
                            what);
  return tally_lexer_fail(parser->lexer, parser->position, "expected %s, not '%.*s'", what,
                          left < 40 ? (int)left : 40, parser->position);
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

static struct operand parse_unary(struct parser *parser, enum tally_expr_kind kind) {
  struct operand operand = parse_expression(parser, UNARY_PRECEDENCE);
  return operand.tree ? join(parser, kind, operand, (struct operand){0}) : operand;
}

/* An expression and the `)` or `,` after it. */
static struct operand parse_enclosed(struct parser *parser, bool last) {
  struct operand operand = parse_expression(parser, 1);
  if (!operand.tree || accept(parser, last ? ")" : ","))
    return operand;
  fail_expecting(parser, last ? "')'" : "','");
  return discard(operand);
}

static struct operand parse_call(struct parser *parser, const char *name, const char *place) {
  for (const struct function *f = functions; f < functions + COUNT_OF(functions); f++) {
    if (strcmp(name, f->name) != 0)
      continue;
    struct operand left = parse_enclosed(parser, !f->binary), right = {0};
    if (!left.tree || (f->binary && !(right = parse_enclosed(parser, true)).tree))
      return discard(left);
    return join(parser, f->kind, left, right);
  }
  tally_lexer_fail(parser->lexer, place,
                   "unknown function '%.60s': there are min, max and unsigned", name);
  return (struct operand){0};
}

static struct operand parse_number(const struct parser *parser, const char *digits,
                                   const char *place) {
  char *end;
  errno = 0;
  uint64_t number = strtoull(digits, &end, 0);
  if (*end == '\0' && errno == 0)
    return leaf(TALLY_EXPR_CONSTANT, (int64_t)number);
  tally_lexer_fail(parser->lexer, place, "'%.60s' is not an integer of 64 bits", digits);
  return (struct operand){0};
}

static struct operand mention(const char **first, const char *place, enum tally_expr_kind kind) {
  if (!*first)
    *first = place;
  return leaf(kind, 0);
}

static struct operand parse_variable(const struct parser *parser, const char *name,
                                     const char *place) {
  struct tally_mentions *mentions = parser->mentions;
  int64_t number;
  if (strcmp(name, "ret") == 0)
    return mention(&mentions->ret, place, TALLY_EXPR_RET);
  if (strcmp(name, "trips") == 0)
    return mention(&mentions->trips, place, TALLY_EXPR_TRIPS);
  if (strcmp(name, "delta") == 0)
    return mention(&mentions->delta, place, TALLY_EXPR_DELTA);
  if (strncmp(name, "arg", 3) == 0 && tally_parse_integer(name + 3, 0, MAX_ARGUMENT, &number))
    return leaf(TALLY_EXPR_ARGUMENT, number);
  struct operand parameter = mention(&mentions->parameter, place, TALLY_EXPR_PARAMETER);
  parameter.tree->name = tally_rules_copy(name, strlen(name));
  return parameter;
}

static bool is_identifier_character(char c) {
  return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static struct operand parse_word(struct parser *parser) {
  const char *start = parser->position;
  while (parser->position < parser->end && is_identifier_character(*parser->position))
    parser->position++;
  if (parser->position == start) {
    fail_expecting(parser, "a number, a name or '('");
    return (struct operand){0};
  }
  char *word = tally_rules_copy(start, (size_t)(parser->position - start));
  struct operand operand;
  if (isdigit((unsigned char)*word))
    operand = parse_number(parser, word, start);
  else if (accept(parser, "("))
    operand = parse_call(parser, word, start);
  else
    operand = parse_variable(parser, word, start);
  free(word);
  return operand;
}

static struct operand parse_operand(struct parser *parser) {
  if (accept(parser, "("))
    return parse_enclosed(parser, true);
  if (accept(parser, "-"))
    return parse_unary(parser, TALLY_EXPR_NEGATE);
  if (accept(parser, "!"))
    return parse_unary(parser, TALLY_EXPR_NOT);
  if (accept(parser, "+"))
    return parse_expression(parser, UNARY_PRECEDENCE);
  const char *p = parser->position;
  if (parser->end - p >= 3 && p[0] == '\'' && p[2] == '\'' && p[1] != '\\' && !is_filler(p[1])) {
    parser->position += 3;
    return leaf(TALLY_EXPR_CONSTANT, (unsigned char)p[1]);
  }
  return parse_word(parser);
}

static const struct binary_operator *peek_operator(struct parser *parser) {
  for (size_t i = 0; i < COUNT_OF(binary_operators); i++)
    if (looking_at(parser, binary_operators[i].symbol))
      return &binary_operators[i];
  return NULL;
}

static struct operand parse_operators(struct parser *parser, int least_precedence) {
  struct operand left = parse_operand(parser);
  for (const struct binary_operator *op; left.tree && (op = peek_operator(parser));) {
    if (op->precedence == 0) {
      tally_lexer_fail(parser->lexer, parser->position,
                       "rules have no operator '%s': there are + - * & == != < <= > >= && || !",
                       op->symbol);
      return discard(left);
    }
    if (op->precedence < least_precedence)
      break;
    parser->position += strlen(op->symbol);
    struct operand right = parse_expression(parser, op->precedence + 1);
    left = right.tree ? join(parser, op->kind, left, right) : discard(left);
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
  struct parser parser = {lexer, start, lexer->words[lexer->next - 1].end, mentions, 0};
  value->tree = parse_expression(&parser, 1).tree;
  if (!value->tree)
    return false;
  if (parser.position != parser.end)
    return fail_expecting(&parser, "an operator or a clause");
  char *out = value->text = tally_rules_allocate((size_t)(parser.end - start) + 1);
  for (const char *p = start; p < parser.end; p++)
    if (!is_filler(*p))
      *out++ = *p;
  return true;
}

void tally_value_free(struct tally_value *value) {
  free_tree(value->tree);
  free(value->text);
}
