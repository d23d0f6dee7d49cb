#include "plan/Diagnostics.h"

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/Support/WithColor.h"

namespace tally {
namespace {

class Diagnostic : public DiagnosticInfo {
public:
  Diagnostic(DiagnosticSeverity Severity, const Twine &Message)
      : DiagnosticInfo(pluginKind(), Severity), Message(Message.str()) {}

  void print(DiagnosticPrinter &Printer) const override { Printer << "tally: " << Message; }

private:
  static int pluginKind() {
    static const int Kind = getNextAvailablePluginDiagnosticKind();
    return Kind;
  }

  std::string Message;
};

template <typename Remark>
void remark(StringRef Name, const BasicBlock &Block, const DILocation *Where,
            function_ref<std::string()> Message) {
  OptimizationRemarkEmitter(Block.getParent()).emit([&] {
    return Remark("tally", Name, DebugLoc(Where), &Block) << Message();
  });
}

} // namespace

void reportError(const Module &M, const Twine &Message) {
  M.getContext().diagnose(Diagnostic(DS_Error, Message));
}

void reportWarning(const Module &M, const Twine &Message) {
  M.getContext().diagnose(Diagnostic(DS_Warning, Message));
}

void reportAdvice(const Twine &Message) { WithColor::warning() << "tally: " << Message << "\n"; }

void remarkChosen(const BasicBlock &Block, const DILocation *Where,
                  function_ref<std::string()> Message) {
  remark<OptimizationRemark>("Chosen", Block, Where, Message);
}

void remarkMissed(const BasicBlock &Block, const DILocation *Where,
                  function_ref<std::string()> Message) {
  remark<OptimizationRemarkMissed>("PassedOver", Block, Where, Message);
}

} // namespace tally
