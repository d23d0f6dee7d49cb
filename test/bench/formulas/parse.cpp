#include "formula.h"

#include <tao/pegtl.hpp>
#include <tao/pegtl/contrib/parse_tree.hpp>

namespace {

using namespace tao::pegtl;

template <char Character> using token = pad<one<Character>, blank>;

struct sum;
struct number : seq<plus<digit>, opt<one<'.'>, plus<digit>>> {};
struct name : identifier {};
struct call : seq<name, token<'('>, list<sum, token<','>>, token<')'>> {};
struct factor : sor<number, call, name, seq<token<'('>, sum, token<')'>>> {};
struct product : list<factor, token<'*'>> {};
struct sum : list<product, token<'+'>> {};
struct definition : seq<name, token<'='>, sum, eol> {};
struct grammar : must<star<definition>, eof> {};

template <typename Rule>
using selector = parse_tree::selector<Rule, parse_tree::store_content::on<number, name>,
                                      parse_tree::remove_content::on<call, definition>,
                                      parse_tree::fold_one::on<product, sum>>;

formula to_formula(const parse_tree::node &node) {
  if (node.is_type<number>())
    return {std::stod(node.string())};
  if (node.is_type<name>())
    return {node.string()};
  auto child = node.children.begin();
  operation result{node.is_type<sum>() ? "sum" : "product", {}};
  if (node.is_type<call>())
    result.name = (*child++)->string();
  for (; child != node.children.end(); ++child)
    result.operands.push_back(to_formula(**child));
  return {std::move(result)};
}

} // namespace

sheet parse_sheet(const std::string &text) {
  memory_input input(text, "sheet");
  const auto root = parse_tree::parse<grammar, selector>(input);
  sheet formulas;
  for (const auto &line : root->children)
    formulas.emplace(line->children.front()->string(), to_formula(*line->children.back()));
  return formulas;
}
