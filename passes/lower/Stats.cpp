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

void writeRecord(raw_ostream &Out, const Plan &P, MeterId Id, StringMap<unsigned> &Files) {
  const Meter &Fed = P.meter(Id);
  const StringRef Kind = recordKind(Fed.Op);
  const uint64_t Sites = P.twin(Id).sites();
  const bool HasPlace = !Fed.Where.File.empty() && (Fed.Local || Sites == 1);
  if (HasPlace && Files.try_emplace(Fed.Where.File, Files.size() + 1).second)
    Out << "file\t" << Files.size() << '\t' << escaped(Fed.Where.File) << '\n';

  Out << Kind << '\t' << escaped(Fed.Name) << "\t0";
  if (HasPlace)
    Out << (Fed.Local ? "\tin=" : "\tat=") << Files[Fed.Where.File] << ':' << Fed.Where.Line
        << "\tstatic=0";
  if (Fed.Op == TALLY_OP_HIST)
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
  for (MeterId Id = 0; Id < P.meterCount(); ++Id) {
    const Meter &Fed = P.meter(Id);
    if (Fed.isRecord() && Fed.Key == TALLY_KEY_NONE && !recordKind(Fed.Op).empty() &&
        P.twin(Id).FirstMeter == Id)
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
