#ifndef TALLY_LOWER_SHARD_H
#define TALLY_LOWER_SHARD_H

#include "lower/ModuleDescriptor.h"

namespace tally {

/// Emits the code by which a thread finds its shard: its own cells for the module.
///
/// An executable keeps the address in a thread-local variable. A shared library cannot simply do
/// so: static thread-local storage makes dlopen fail, and __tls_get_addr is slow and may call
/// malloc. So on x86-64 it loads the variable from a distance that is known only at run time, and
/// only if the library was loaded at the program's start. Otherwise it looks the thread pointer up
/// in a small table.
class Shard {
public:
  Shard(Module &M, ModuleDescriptor &Data) : M(M), Data(Data) {}

  /// Whether reload() may be used. If not, the result of find() must be kept.
  bool isReloadable() const;

  /// Gives the thread a shard if it has none. Splits the block, and leaves the builder after the
  /// result.
  Value *find(IRBuilderBase &Builder);

  /// Safe on any thread, but exact only after find() on the same one.
  Value *reload(IRBuilderBase &Builder);

private:
  GlobalVariable *variable();
  Function *beginStub(IRBuilderBase &Builder, StringRef Name);
  Function *addAttachStub();
  Function *addLookUpStub();
  void measureDistance();

  Module &M;
  ModuleDescriptor &Data;
  GlobalVariable *Variable = nullptr;
  Function *Stub = nullptr;
};

} // namespace tally

#endif
