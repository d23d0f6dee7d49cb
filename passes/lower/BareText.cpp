// The text of a module's part of a dump. It comes from the writer that the hosted runtime uses, so
// the bare runtime is left with the numbers alone.
#include "lower/BareText.h"

#include "tally_abi_bare.h"

#include "llvm/Support/LEB128.h"

#include <map>

namespace tally {
namespace {

std::string written(function_ref<void(tally_out &)> Write) {
  std::string Text;
  char Buffer[256];
  auto Append = [](void *To, const char *Bytes, size_t Size) {
    static_cast<std::string *>(To)->append(Bytes, Size);
    return 0;
  };
  tally_out Out = {Buffer, Buffer, std::end(Buffer), Append, &Text, 0};
  Write(Out);
  tally_out_flush(&Out);
  return Text;
}

/// The file that the record's line names. Empty if it has none.
StringRef fileOf(const Plan &P, DescriptorId Id) {
  const ProbeDescriptor &Desc = P.descriptor(Id);
  const SiteCount &Sites = P.siteCount(Id);
  return Desc.Local || (Sites.FirstDescriptor == Id && Sites.sites() == 1) ? Desc.Where.File : "";
}

std::string fileLine(StringRef Path) {
  return written([&](tally_out &Out) {
    tally_out_text(&Out, "file\t");
    tally_out_char(&Out, TALLY_BARE_NEW_FILE_ID);
    tally_out_escaped(&Out, "\t", Path.str().c_str());
    tally_out_char(&Out, '\n');
  });
}

/// False for a name such as `loop/f/1`: whichever files hold `f`, they have the same sites.
bool mayGatherSites(StringRef Name) {
  const StringRef Prefix = Name.split('/').first;
  return none_of(tally_points, [&](const tally_point_info &Point) {
    return Prefix == Point.name &&
           (Point.naming == TALLY_NAMED_BY_FUNCTION || Point.naming == TALLY_NAMED_BY_ORDINAL);
  });
}

/// Only the reader sees all modules, so it adds up the sites of a record that several feed.
void writeOwners(tally_out &Out, const SiteCount &Sites) {
  const char *Lead = "\towners=";
  for (const SiteCount::Share &Part : Sites.Shares) {
    tally_out_field(&Out, std::exchange(Lead, ","), uint32_t(Part.Owner));
    tally_out_field(&Out, ":", Part.Sites);
  }
}

/// A record's line up to its number, and the rest. Each ends in NUL.
std::string lineOf(const Plan &P, DescriptorId Id) {
  const ProbeDescriptor &Desc = P.descriptor(Id);
  const auto Kind = static_cast<kind>(tally_op_kind(Desc.Op));
  const SiteCount &Sites = P.siteCount(Id);
  return written([&](tally_out &Out) {
    tally_line Line = {};
    Line.out = &Out;
    tally_line_start(&Line, Kind, Desc.Name.c_str(), Desc.Name.size());
    tally_out_bytes(&Out, "\t", 2);
    if (!fileOf(P, Id).empty()) {
      tally_out_text(&Out, Desc.Local ? "\tin=" : "\tat=");
      tally_out_char(&Out, TALLY_BARE_FILE_ID);
      tally_out_field(&Out, ":", Desc.Where.Line);
      Line.defaults.located = true;
    }
    tally_line_field(&Line, TALLY_FIELD_record_sites, int64_t(Sites.sites()));
    if (Sites.FirstDescriptor == Id && mayGatherSites(Desc.Name))
      writeOwners(Out, Sites);
    if (Kind == KIND_HIST)
      tally_line_field(&Line, TALLY_FIELD_hist_split, P.splitOf(Desc));
    tally_line_field(&Line, TALLY_FIELD_record_nanoseconds, Desc.Nanoseconds);
    if (!Desc.Text.empty())
      tally_out_escaped(tally_line_key(&Line, TALLY_FIELD_record_enumerator, ""), "",
                        Desc.Text.c_str());
    const size_t Stem = tally_name_stem(Desc.Name.data(), Desc.Name.size());
    if (Kind != KIND_GAUGE && !tally_name_is_false_outcome(Desc.Name.c_str() + Stem))
      tally_line_field(&Line, TALLY_FIELD_record_fingerprint,
                       int64_t(Desc.Fingerprint.site) << TALLY_FUNCTION_HASH_BITS |
                           Desc.Fingerprint.function);
    tally_out_bytes(&Out, "\n", 2);
  });
}

/// The factor of each cell in a count.
using Factors = std::map<uint32_t, int64_t>;

/// The runtime has no memory in which to work through the terms, so they are multiplied out.
std::vector<Factors> factorsOfSlots(const Layout &Slots) {
  std::vector<Factors> All(Slots.slotCount());
  for (uint32_t Cell = 0; Cell < Slots.cellCount(); ++Cell)
    All[Cell][Cell] = 1;
  for (const tally_term &Term : Slots.terms())
    for (const auto &[Cell, Factor] : All[Term.from])
      if ((All[Term.to][Cell] += Factor * Term.factor) == 0)
        All[Term.to].erase(Cell);
  return All;
}

void writeCount(raw_ostream &Script, const ProbeDescriptor &Desc, bool IsDifference,
                const Factors &Terms) {
  Script << char(TALLY_BARE_COUNT | (Desc.OmitZero ? TALLY_BARE_OMIT_ZERO : 0) |
                 (IsDifference && !Desc.Signed ? TALLY_BARE_DERIVED : 0));
  for (const auto &[Cell, Whole] : Terms) {
    for (int64_t Left = Whole; Left != 0;) {
      const auto Factor = int32_t(std::clamp<int64_t>(Left, -INT32_MAX, INT32_MAX));
      encodeULEB128(uint32_t(Factor), Script);
      encodeULEB128(Cell, Script);
      Left -= Factor;
    }
  }
  Script << '\0';
}

} // namespace

std::string bareScript(const Plan &P, const Layout &Slots, bool ListsAllRules) {
  std::string Bytes;
  raw_string_ostream Script(Bytes);
  auto WriteText = [&](const std::string &Text) {
    Script << char(TALLY_BARE_TEXT) << Text << '\0';
  };
  for (const tally_rule &Rule : P.Rules.all())
    if (P.Rules.isActive(Rule) && (ListsAllRules || P.Rules.hasMatched(Rule)))
      WriteText(written([&](tally_out &Out) {
        tally_write_entry(&Out, "rule", Rule.text, P.Rules.hasMatched(Rule));
      }));

  // By file, as a line can only name the last one.
  std::map<StringRef, std::vector<DescriptorId>> Counters;
  for (DescriptorId Id = 0; Id < P.descriptorCount(); ++Id)
    if (P.descriptor(Id).isRecord() && tally_op_kind(P.descriptor(Id).Op) == KIND_COUNT)
      Counters[fileOf(P, Id)].push_back(Id);
  const std::vector<Factors> Terms = factorsOfSlots(Slots);
  for (const auto &[File, Ids] : Counters) {
    if (!File.empty())
      WriteText(fileLine(File));
    for (const DescriptorId Id : Ids) {
      const uint32_t Slot = Slots.slot(Id);
      if (P.descriptor(Id).Op == TALLY_OP_SUM && Slot != TALLY_NO_SLOT) {
        Script << char(TALLY_BARE_SUM);
        encodeULEB128(Slot, Script);
      } else {
        writeCount(Script, P.descriptor(Id), Slots.isDifference(Id),
                   Slot == TALLY_NO_SLOT ? Factors() : Terms[Slot]);
      }
      Script << lineOf(P, Id);
    }
  }
  Script << char(TALLY_BARE_END);
  return Script.str();
}

BareRecordText bareRecordText(const Plan &P, DescriptorId Id) {
  std::string Text = lineOf(P, Id);
  // The runtime writes what tally_capacity gave, so a rule's capacity takes a line of its own.
  if (const int64_t Capacity = P.descriptor(Id).Capacity) {
    const auto [Start, End] = StringRef(Text).split('\0');
    Text = (StringRef(Text).drop_back() + Start + "0\tcapacity=" + Twine(Capacity) + End).str();
  }
  return {fileOf(P, Id).empty() ? "" : fileLine(fileOf(P, Id)), Text};
}

} // namespace tally
