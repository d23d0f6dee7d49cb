#include "rules/rules.h"
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct tally_rules *parsed;

/* The first rule. It lives until the next call. */
static const struct tally_rule *parse(const char *text) {
  struct tally_rules_error error;
  tally_rules_free(parsed);
  parsed = tally_rules_parse(text, strlen(text), &error);
  if (!parsed)
    fail_msg("%s: %u:%u: %s", text, error.position.line, error.position.column, error.cause);
  return parsed->rules;
}

static void assert_refused(const char *text, size_t length, const char *expected) {
  struct tally_rules_error error;
  if (tally_rules_parse(text, length, &error))
    fail_msg("'%.80s' should be refused", text);
  char message[320];
  snprintf(message, sizeof message, "%u:%u: %s", error.position.line, error.position.column,
           error.cause);
  if (strncmp(message, expected, strlen(expected)) != 0)
    fail_msg("'%.80s' gave \"%s\", not \"%s\"", text, message, expected);
}

static void every_part_of_a_rule(void **state) {
  const struct tally_rule *rule =
      parse("\n  q/depth = gauge arg0 * 2 at call:push in main file a.c line 3-9 if ret != 0 "
            "by site by n & 7 late capacity 64 fidelity -10 # comment");
  assert_int_equal(rule->position.line, 2);
  assert_int_equal(rule->position.column, 3);
  assert_string_equal(strrchr(rule->text, 'f'), "fidelity -10");
  assert_string_equal(rule->name, "q/depth");
  assert_int_equal(rule->action, TALLY_ACTION_GAUGE);
  assert_string_equal(rule->value.text, "arg0*2");
  assert_int_equal(rule->point, TALLY_POINT_CALL);
  assert_true(tally_pattern_matches(rule->pattern, "push"));
  assert_true(tally_pattern_matches(rule->in, "main"));
  assert_true(tally_pattern_matches(rule->file, "a.c"));
  assert_true(rule->lines.first == 3 && rule->lines.last == 9);
  assert_string_equal(rule->condition.text, "ret!=0");
  assert_int_equal(rule->breakdown_count, 2);
  assert_int_equal(rule->breakdowns[0].by, TALLY_BY_SITE);
  assert_string_equal(rule->breakdowns[0].value.text, "site");
  assert_int_equal(rule->breakdowns[1].by, TALLY_BY_VALUE);
  assert_string_equal(rule->breakdowns[1].value.text, "n&7");
  assert_true(rule->late && rule->capacity == 64 && rule->fidelity == -10);
  assert_true(rule->uses_ret && rule->uses_name && !rule->uses_trips && !rule->bare);
}

static void standby_and_switches(void **state) {
  assert_true(parse("time * standby")->standby);
  assert_true(parse("hist arg0 at call:malloc by caller standby")->standby);
  assert_string_equal(parse("count f if (a) standby by fn")->condition.text, "(a)");
  /* A function or a variable may have the name. */
  assert_false(parse("count standby")->standby);
  assert_string_equal(parse("count f if a && standby")->condition.text, "a&&standby");
  const struct tally_rule *rule = parse("hist standby at f by standby standby");
  assert_true(rule->standby);
  assert_string_equal(rule->value.text, "standby");
  assert_string_equal(rule->breakdowns[0].value.text, "standby");

  rule = parse("off time/*,!time/main at exit:load if ret == 0");
  assert_int_equal(rule->action, TALLY_ACTION_OFF);
  assert_string_equal(rule->switched, "time/*,!time/main");
  assert_int_equal(rule->point, TALLY_POINT_EXIT);
  assert_int_equal(parse("on = count off")->action, TALLY_ACTION_COUNT);
}

static void points(void **state) {
  static const struct {
    const char *rule;
    enum tally_point point;
    bool bare;
    const char *matches;
  } cases[] = {{"count f", TALLY_POINT_ENTRY, true, "f"},
               {"count entry:f", TALLY_POINT_ENTRY, false, "f"},
               {"count loop::run", TALLY_POINT_ENTRY, true, "loop::run"},
               {"count loop:loop::run", TALLY_POINT_LOOP, false, "loop::run"},
               {"count re:^f+$", TALLY_POINT_ENTRY, true, "ff"},
               {"count icall:re:^f", TALLY_POINT_ICALL, false, "f"},
               {"count if if arg0", TALLY_POINT_ENTRY, true, "if"},
               {"event at", TALLY_POINT_ENTRY, true, "at"},
               {"event f in at", TALLY_POINT_ENTRY, true, "f"},
               {"hist arg0 at at", TALLY_POINT_ENTRY, true, "at"},
               {"count call:\"f(a; #b)\"", TALLY_POINT_CALL, false, "f(a; #b)"},
               {"count \"exit:operator\\\"\\\" _km\"", TALLY_POINT_EXIT, false, "operator\"\" _km"},
               {"count a\\ b#c", TALLY_POINT_ENTRY, true, "a b#c"},
               {"count mark:\"a[b\"", TALLY_POINT_MARK, false, "a[b"},
               {"count line:src/a.c:*", TALLY_POINT_LINE, false, "src/a.c"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const struct tally_rule *rule = parse(cases[i].rule);
    if (rule->point != cases[i].point || rule->bare != cases[i].bare ||
        !tally_pattern_matches(rule->pattern, cases[i].matches))
      fail_msg("'%s' is misread", cases[i].rule);
  }
  assert_int_equal(parse("count line:a.c:7")->point_lines.last, 7);
  assert_int_equal(parse("count line:a.c:7-9")->point_lines.last, 9);
  assert_true(parse("count op:add")->late);
}

/* Postfix, so that the tree's shape shows. */
static void print_tree(FILE *out, const struct tally_expr *tree) {
  /* From TALLY_EXPR_RET on. */
  static const char *const symbols[] = {
      "ret", "trips", "delta", "unsigned", "int", "before", "now", "neg", "!",  "~",  "deref", ".",
      "str", "[]",    "min",   "max",      "+",   "-",      "*",   "/",   "%",  "<<", ">>",    "&",
      "|",   "^",     "==",    "!=",       "<",   "<=",     ">",   ">=",  "&&", "||", "?",     ":"};
  if (!tree)
    return;
  print_tree(out, tree->left);
  print_tree(out, tree->right);
  if (tree->kind == TALLY_EXPR_CONSTANT || tree->kind == TALLY_EXPR_ARGUMENT)
    fprintf(out, " %s%lld", tree->kind == TALLY_EXPR_ARGUMENT ? "$" : "", (long long)tree->number);
  else if (tree->kind == TALLY_EXPR_REAL)
    fprintf(out, " %.3f", tree->real);
  else if (tree->kind == TALLY_EXPR_STRING)
    fprintf(out, " {%s}", tree->name);
  else
    fprintf(out, " %s%s", tree->kind == TALLY_EXPR_NAME ? "" : symbols[tree->kind - TALLY_EXPR_RET],
            tree->name ? tree->name : "");
}

static void expressions(void **state) {
  static const char *const cases[][2] = {
      {"1 + 2*3 - 4", "1 2 3 * + 4 -"},
      {"a||b&&c&d==e<f+g", "a b c d e f g + < == & && ||"},
      {"a<=b != c>=d>e", "a b <= c d >= e > !="},
      {"-!arg12 * -(ret - +1)", "$12 ! neg ret 1 - neg *"},
      {"min( max(unsigned(arg0), 0x10), 010 )", "$0 unsigned 16 max 8 min"},
      {"18446744073709551615 + 'a' + '\\n'", "-1 97 + 10 +"},
      {"a|b^c&d<e<<f+g/h%~i", "a b c d e f g h / i ~ % + << < & ^ |"},
      {"a||b ? c?1:2 : d ? N::e : ::f", "a b || c 1 2 : ? d N::e ::f : ? : ?"},
      {"-*a->b[i+1].c", "a .b i 1 + [] .c deref neg"},
      {"2k+3M+1G+1.5k+0x1e-1", "2048 3145728 + 1073741824 + 1536 + 30 + 1 -"},
      {"5ns+2us+0.29ms+3s", "5 2000 + 290000 + 3000000000 +"},
      {"int(.5*1e-2+2.)", "0.500 0.010 * 2.000 + int"},
      {"str(a,2) == \"x; \\\"at\\\" \\x41\"", "a 2 str {x; \"at\" A} =="},
      {"\"\"!=before(str(a)) && b==\"c\"", "{} a str before != b c == &&"},
      {"\"line\" + (file) + min + args", "line file + min + args +"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    char rule[128], printed[128];
    snprintf(rule, sizeof rule, "sum %s at f", cases[i][0]);
    FILE *out = fmemopen(printed, sizeof printed, "w");
    print_tree(out, parse(rule)->value.tree);
    fclose(out);
    assert_string_equal(printed + 1, cases[i][1]);
  }
}

static void settings(void **state) {
  parse("");
  struct tally_settings set = parsed->settings;
  assert_true(set.update == TALLY_SET_NO_UPDATE && set.optimize && set.buckets == 2 &&
              set.fidelity == INT32_MIN);
  assert_null(set.stats);
  parse("set update=sharded buckets=64; set fidelity=-20; set stats=a stats=\"b c\" optimize=off");
  set = parsed->settings;
  assert_true(set.update == TALLY_SET_SHARDED && !set.optimize && set.buckets == 64 &&
              set.fidelity == -20);
  assert_string_equal(set.stats, "b c");
  assert_string_equal(parse("set = count f")->name, "set");
}

static void files_as_people_save_them(void **state) {
  parse("\xEF\xBB\xBF"
        "count a\r\n\r\n# note; count no\r\n\tcount b ;;\r\n\xEF\xBB\xBF"
        "count c");
  assert_int_equal(parsed->count, 3);
  for (size_t i = 0; i < 3; i++)
    assert_string_equal(parsed->rules[i].text,
                        ((const char *[]){"count a", "count b", "count c"})[i]);
  assert_int_equal(parsed->rules[0].position.column, 1);
  assert_int_equal(parsed->rules[2].position.line, 5);
}

static void pairings_that_make_sense(void **state) {
  parse("a = count f; a = sum arg0 at g; a = static h; a = tick exit:f; a = context f;"
        "a/b = pulse call:malloc; hist trips at loop:f by n; time loop:f by thread if arg0;"
        "count icall:f by target if ret; time icall:f; context arg0 at call:f; event ret at exit:f;"
        "hist delta at mark:m by fn; event mark:m; static op:add by body; count branch:f if n>0;"
        "exclude call:f in g file a.c line 1");
  assert_int_equal(parsed->count, 17);
}

static void errors(void **state) {
  static const char *const cases[][2] = {
      {"count f\r\n cuont g", "2:2: unknown action 'cuont'"},
      {"\x1B[2J f", "1:1: unknown action '?[2J'"},
      {"\"count\" f", "1:1: unknown action"},
      {"x=count f", "1:1: expected 'NAME = ACTION'"},
      {"count f\xC2\xA0late", "1:8: a no-break space"},
      {"x =", "1:4: expected an action"},
      {"\"\" = count f", "1:1: a name has from 1"},
      {"count", "1:6: expected a function or another point"},
      {"count \"f", "1:7: '\"' is never closed"},
      {"count cal:f", "1:7: unknown point 'cal:'"},
      {"count call:", "1:12: bad pattern: the pattern is empty"},
      {"count call:\"f[a-\"", "1:14: bad pattern: '[' is never closed"},
      {"count f in re:(", "1:15: bad pattern: bad regex"},
      {"count f(int, int)", "1:13: bad pattern: an alternative is empty; a pattern with spaces"},
      {"count operator new", "1:16: expected in, file"},
      {"count line:a.c", "1:15: expected ':LINE'"},
      {"count line:a.c:0", "1:16: expected a line"},
      {"count f line 9-3", "1:14: expected a line"},
      {"count f in a in b", "1:14: 'in' is given twice"},
      {"count f by fn by fn", "1:15: 'by fn' is given twice"},
      {"count f by line", "1:12: expected a value, not the keyword 'line'"},
      {"on main", "1:1: 'on' needs the records to switch"},
      {"on a[ at f", "1:5: bad pattern"},
      {"x = on * at f", "1:1: bad 'on' rule: it records nothing"},
      {"off * at f by fn", "1:12: bad 'off' rule: it records nothing"},
      {"on * at f standby", "1:11: bad 'on' rule: it records nothing"},
      {"static f standby", "1:10: bad 'static' rule: it emits no code"},
      {"exclude f standby", "1:11: bad 'exclude' rule: its only clauses"},
      {"count f if", "1:11: expected a value"},
      {"count f fidelity high", "1:18: expected an integer"},
      {"g = gauge 1 at f capacity 0", "1:27: expected a positive integer"},
      {"hist f", "1:1: 'hist' needs a value"},
      {"count arg0 at f", "1:7: 'count' takes no value"},
      {"static arg0 at f", "1:8: 'static' takes no value"},
      {"sum a b at f", "1:7: expected an operator"},
      {"sum (a at f", "1:7: expected ')', but the value ends"},
      {"sum min(a) at f", "1:10: expected ','"},
      {"sum abs(a) at f", "1:5: unknown function 'abs'"},
      {"sum a+ at f", "1:7: expected a number"},
      {"sum befor(a) at f", "1:5: unknown function 'befor'; did you mean 'before'?"},
      {"sum a?b at f", "1:8: expected ':'"},
      {"sum a[1 at f", "1:8: expected ']'"},
      {"sum a-> at f", "1:8: expected the name of a field"},
      {"sum v.size() at f", "1:7: a rule cannot call 'size'"},
      {"sum 4KB at f", "1:5: '4KB' is not a number: the suffixes are"},
      {"sum 17179869184G at f", "1:5: '17179869184G' is not an integer"},
      {"count f if str(a)=='ab'", "1:20: expected one character"},
      {"count f if str(a)==\"\\q\"", "1:21: unknown escape"},
      {"count f if a=1", "1:13: rules have no operator '='"},
      {"sum 18446744073709551616 at f", "1:5: '18446744073709551616' is not an integer"},
      {"sum 1+ret at loop:f", "1:7: bad 'sum' rule: 'ret' is"},
      {"sum trips at f", "1:5: bad 'sum' rule: only loop:"},
      {"count f by delta", "1:12: bad 'count' rule: only mark:"},
      {"time branch:f", "1:6: bad 'time' rule: a timer needs"},
      {"time f if ret", "1:11: bad 'time' rule: it starts before 'ret'"},
      {"time loop:f by trips", "1:16: bad 'time' rule: it starts before 'trips'"},
      {"context loop:f", "1:9: bad 'context' rule: a context goes around"},
      {"context f by fn", "1:11: bad 'context' rule: a context is no record"},
      {"count call:f by target", "1:14: bad 'count' rule: only icall:"},
      {"count mark:m late", "1:14: bad 'count' rule: marks are"},
      {"static f if arg0", "1:10: bad 'static' rule: it emits no code"},
      {"static f by fn by thread", "1:16: bad 'static' rule: it emits no code"},
      {"tick f", "1:1: bad 'tick' rule: it has no default name"},
      {"count f buckets 4", "1:9: bad 'count' rule: only a histogram"},
      {"hist n at f buckets 65", "1:21: expected an integer from 1 to 64"},
      {"count f capacity 3", "1:9: bad 'count' rule: only a gauge"},
      {"exclude f late", "1:11: bad 'exclude' rule: its only clauses"},
      {"x = exclude f", "1:1: bad 'exclude' rule: it records nothing"},
      {"a = count f; b = time f\na = time g", "2:1: 'a' is a timer here, but a counter at 1:1"},
      {"set", "1:4: expected KEY=VALUE"},
      {"set update = sharded", "1:5: expected KEY=VALUE, without spaces"},
      {"set update=fast", "1:12: expected auto, atomic or sharded"},
      {"set buckets=65", "1:13: expected an integer from 1 to 64"},
      {"set colour=red", "1:5: unknown setting"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_refused(cases[i][0], strlen(cases[i][0]), cases[i][1]);
  assert_refused("c\0o\0", 4, "1:2: a NUL byte");
}

static void assert_repetition_refused(const char *piece, size_t times, const char *expected) {
  char *text = malloc(16 + times * strlen(piece)), *end = stpcpy(text, "count f if ");
  while (times-- > 0)
    end = stpcpy(end, piece);
  assert_refused(text, (size_t)(stpcpy(end, "1") - text), expected);
  free(text);
}

static void limits(void **state) {
  assert_repetition_refused("(", 1000000, "1:268: the expression nests more than 256");
  assert_repetition_refused("!", 1000000, "1:268: the expression nests more than 256");
  assert_repetition_refused("1+", 1000000, "1:525: the expression nests more than 256");
  assert_repetition_refused("1 ", 1000000, "1:8198: a rule has at most 4096 words");
  assert_refused("", TALLY_MAX_RULES_TEXT + 1, "1:1: the rules are longer than 64 MiB");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_part_of_a_rule),
                                     cmocka_unit_test(standby_and_switches),
                                     cmocka_unit_test(points),
                                     cmocka_unit_test(expressions),
                                     cmocka_unit_test(settings),
                                     cmocka_unit_test(files_as_people_save_them),
                                     cmocka_unit_test(pairings_that_make_sense),
                                     cmocka_unit_test(errors),
                                     cmocka_unit_test(limits)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
