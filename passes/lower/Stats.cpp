#include "lower/Stats.h"

#include "plan/Diagnostics.h"
#include "select/Symbols.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace tally {
namespace {

/// Writes the field even if it has its default.
void writeField(tally_line &Line, tally_field Field, uint64_t Value) {
  tally_out_field(tally_line_key(&Line, Field, ""), "", Value);
}

void writeRecord(tally_out &Out, const Plan &P, DescriptorId Id, StringMap<unsigned> &Files) {
  const ProbeDescriptor &Desc = P.descriptor(Id);
  const auto Kind = static_cast<kind>(tally_op_kind(Desc.Op));
  const uint64_t Sites = P.siteCount(Id).sites();
  const bool HasPlace = !Desc.Where.File.empty() && (Desc.Local || Sites == 1);
  if (HasPlace && Files.try_emplace(Desc.Where.File, Files.size() + 1).second)
    tally_write_file(&Out, Files.size(), std::string(Desc.Where.File).c_str());

  tally_line Line = {};
  Line.out = &Out;
  tally_line_start(&Line, Kind, Desc.Name.c_str(), Desc.Name.size());
  tally_line_number(&Line, 0);
  if (HasPlace)
    tally_line_location(&Line, Desc.Local, Files[Desc.Where.File], Desc.Where.Line);
  tally_line_field(&Line, TALLY_FIELD_record_sites, 0);
  if (Desc.Op == TALLY_OP_HIST)
    writeField(Line, TALLY_FIELD_hist_split, P.splitOf(Desc));
  tally_line_field(&Line, TALLY_FIELD_record_nanoseconds, Desc.Nanoseconds);
  if (Kind == KIND_TIMER)
    writeField(Line, TALLY_FIELD_timer_id, Id + 1);
  writeField(Line, TALLY_FIELD_record_module_sites, Sites);
  tally_line_end(&Line);
}

int sendToStream(void *Stream, const char *Text, size_t Size) {
  static_cast<raw_ostream *>(Stream)->write(Text, Size);
  return 0;
}

void writeDump(raw_ostream &Stream, const Plan &P) {
  char Buffer[4096];
  tally_out Out = {Buffer, Buffer, std::end(Buffer), sendToStream, &Stream, 0};
  tally_write_start(&Out, /*runs=*/0);
  for (const tally_rule &Rule : P.Rules.all())
    if (P.Rules.isActive(Rule))
      tally_write_entry(&Out, "rule", Rule.text, P.Rules.hasMatched(Rule));
  StringMap<unsigned> Files;
  for (DescriptorId Id = 0; Id < P.descriptorCount(); ++Id) {
    const ProbeDescriptor &Desc = P.descriptor(Id);
    if (Desc.isRecord() && Desc.Key == TALLY_KEY_NONE && !recordKind(Desc.Op).empty() &&
        P.siteCount(Id).FirstDescriptor == Id)
      writeRecord(Out, P, Id, Files);
  }
  tally_write_end(&Out);
  tally_out_flush(&Out);
}

} // namespace

void writeStats(const Module &M, Plan &P) {
  const StringRef Source = Symbols::get(M, P).sourceFile();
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
