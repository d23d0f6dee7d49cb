#include "lower/Stats.h"

#include "plan/Diagnostics.h"
#include "select/Symbols.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace tally {
namespace {

std::string escaped(StringRef Text) {
  std::string Out;
  while (!Text.empty()) {
    const unsigned char Byte = Text.front();
    const size_t Length = getNumBytesForUTF8(Byte);
    const bool IsText = Byte >= ' ' && Byte != '\\' && Byte != 0x7f &&
                        isLegalUTF8Sequence(Text.bytes_begin(), Text.bytes_end());
    Out += IsText ? Text.take_front(Length).str() : "\\x" + toHex(Text.take_front(), true);
    Text = Text.drop_front(IsText ? Length : 1);
  }
  return Out;
}

void writeRecord(raw_ostream &Out, const Plan &P, DescriptorId Id, StringMap<unsigned> &Files) {
  const ProbeDescriptor &Desc = P.descriptor(Id);
  const StringRef Kind = recordKind(Desc.Op);
  const uint64_t Sites = P.siteCount(Id).sites();
  const bool HasPlace = !Desc.Where.File.empty() && (Desc.Local || Sites == 1);
  if (HasPlace && Files.try_emplace(Desc.Where.File, Files.size() + 1).second)
    Out << "file\t" << Files.size() << '\t' << escaped(Desc.Where.File) << '\n';

  Out << Kind << '\t' << escaped(Desc.Name) << "\t0";
  if (HasPlace)
    Out << (Desc.Local ? "\tin=" : "\tat=") << Files[Desc.Where.File] << ':' << Desc.Where.Line
        << "\tstatic=0";
  if (Desc.Op == TALLY_OP_HIST)
    Out << "\tsplit=" << P.Rules.settings().buckets;
  if (Kind == "timer")
    Out << "\tid=" << Id + 1;
  Out << "\tmodule_static=" << Sites << '\n';
}

void writeDump(raw_ostream &Out, const Plan &P) {
  Out << "tally-dump\t1\nruns\t0\n";
  for (const tally_rule &Rule : P.Rules.all())
    if (P.Rules.isActive(Rule))
      Out << "rule\t" << escaped(Rule.text) << '\t' << int(P.Rules.hasMatched(Rule)) << '\n';
  StringMap<unsigned> Files;
  for (DescriptorId Id = 0; Id < P.descriptorCount(); ++Id) {
    const ProbeDescriptor &Desc = P.descriptor(Id);
    if (Desc.isRecord() && Desc.Key == TALLY_KEY_NONE && !recordKind(Desc.Op).empty() &&
        P.siteCount(Id).FirstDescriptor == Id)
      writeRecord(Out, P, Id, Files);
  }
  Out << "end\n";
}

} // namespace

void writeStats(const Module &M, Plan &P) {
  const StringRef Source = Symbols(M, P).sourceFile();
  SmallString<128> Path(P.Rules.settings().stats);
  Error Failure = errorCodeToError(sys::fs::create_directories(Path));
  sys::path::append(Path, sys::path::filename(Source) + "." +
                              utohexstr(xxHash64(Source), /*LowerCase=*/true) + ".tally");
  if (!Failure)
    Failure = writeToOutput(Path, [&](raw_ostream &Out) {
      writeDump(Out, P);
      return Error::success();
    });
  if (Failure)
    reportError(M, "cannot write '" + Path + "': " + toString(std::move(Failure)));
}

} // namespace tally
