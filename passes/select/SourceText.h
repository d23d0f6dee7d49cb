// Reads from the source files the little about a callee's name that IR does not keep.
#ifndef TALLY_SELECT_SOURCETEXT_H
#define TALLY_SELECT_SOURCETEXT_H

#include "Compat.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/SourceMgr.h"

namespace tally {

/// A file that cannot be read counts as empty.
class SourceText {
public:
  /// The identifier that starts there, or nothing. Inside a macro it is the macro's name.
  StringRef identifierAt(StringRef Path, unsigned Line, unsigned Column);

  /// Notes each `name(...) asm("symbol")` in a file, and in those that it includes in quotes by a
  /// path from its own folder.
  void readLabels(StringRef Path);

  /// The function that was declared with this label, or nothing.
  StringRef labelled(StringRef Symbol) const { return Labels.lookup(Symbol); }

private:
  /// 0 if it is no regular file.
  unsigned open(StringRef Path);
  void noteLabel(StringRef Before, StringRef Symbol);

  SourceMgr Files;
  StringMap<unsigned> Opened;
  StringMap<StringRef> Labels;
};

} // namespace tally

#endif
