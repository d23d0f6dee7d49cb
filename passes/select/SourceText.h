// Reads from the source files the little about a function's name that IR does not keep.
#ifndef TALLY_SELECT_SOURCETEXT_H
#define TALLY_SELECT_SOURCETEXT_H

#include "Compat.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/SourceMgr.h"

#include <optional>

namespace tally {

/// A file that cannot be read counts as empty.
class SourceText {
public:
  /// The identifier that starts there, or nothing. Inside a macro it is the macro's name.
  StringRef identifierAt(StringRef Path, unsigned Line, unsigned Column);

  /// Notes each `name(...) asm("symbol")` in a file, and in the headers that it includes from its
  /// own folder or from one of -tally-header-folder.
  void readLabels(StringRef Path);

  /// The function that was declared with this label, or nothing.
  StringRef labelled(StringRef Symbol) const { return Labels.lookup(Symbol); }

  /// Notes each `namespace NAME` in the same files, and whether it is inline.
  void readNamespaces(StringRef Path);

  /// Nothing if no file that was read declares the namespace.
  std::optional<bool> isInlineNamespace(StringRef Name) const;

private:
  void readWithHeaders(StringRef Path, StringSet<> &Done, function_ref<void(StringRef Text)> Read);
  /// The real path of the header in the first -tally-header-folder that has it, or nothing.
  StringRef findHeader(StringRef Name);
  /// 0 if it is no regular file.
  unsigned open(StringRef Path);
  void noteLabel(StringRef Before, StringRef Symbol);

  SourceMgr Files;
  StringMap<unsigned> Opened;
  StringMap<SmallString<0>> Headers;
  StringSet<> ReadForLabels, ReadForNamespaces;
  StringMap<StringRef> Labels;
  StringMap<bool> Namespaces;
};

/// Those of -tally-header-folder.
ArrayRef<std::string> headerFolders();

} // namespace tally

#endif
