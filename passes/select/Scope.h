// What the names, arguments and result in a rule stand for at one site.
#ifndef TALLY_SELECT_SCOPE_H
#define TALLY_SELECT_SCOPE_H

#include "select/Site.h"
#include "select/Terms.h"

namespace tally {

/// When a term is read.
struct Reading {
  bool Before = false; ///< Inside before( ).
  bool Now = false;    ///< Inside now( ).
};

class SiteScope {
public:
  SiteScope(Variables &Known, TermBuilder &Terms, const tally_rule &Rule, Function &F,
            const Site &At, Phase When, bool FiresAtEnd);

  /// An `argN` or `ret` is the IR's value, unless it is wanted `AsObject`: to have its fields or
  /// its text read. Then it is the whole of what the source passes.
  Term argument(const tally_expr &Syntax, bool AsObject);
  Term result(const tally_expr &Syntax, bool AsObject);
  Term delta(const tally_expr &Syntax);

  /// `Expected` is the type of the other side of a comparison, which chooses among enumerators.
  Term name(const tally_expr &Syntax, Reading How, const DIType *Expected);

  /// The function whose parameters a rule sees: at a call the callee, if this file defines it.
  static Function *ownerOfParameters(Function &F, const Site &At);

private:
  Value *passed(unsigned Argument) const;
  Term parameter(const Variable &Named, bool AtCall, const tally_expr &Syntax);
  Term objectOfCaller(unsigned Argument, const tally_expr &Syntax);
  Term local(const Variable &Named, const tally_expr &Syntax);
  std::optional<Term> member(Function &Holder, bool AtCall, const tally_expr &Syntax);
  std::optional<Term> variableOfSite(const tally_expr &Syntax, Reading How);
  std::optional<Term> global(const tally_expr &Syntax, const DIType *Expected);
  Term unknown(const tally_expr &Syntax, Reading How);
  SmallVector<const Variable *, 8> localsInScope(Reading How);
  bool seesCaller(Reading How) const;

  Variables &Known;
  TermBuilder &Terms;
  const tally_rule &Rule;
  Function &F;
  const Site &At;
  Phase When;
  bool FiresAtEnd;   ///< Of the function, the call or the visit to a loop.
  Instruction *Call; ///< Or the instruction that clang has turned the call into.
  Function *Owner;   ///< Of the parameters.
};

} // namespace tally

#endif
