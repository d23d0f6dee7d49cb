#include "plan/RuleSet.h"

#include "plan/Diagnostics.h"
#include "plan/Target.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

#include <cstdlib>

namespace tally {
namespace {

cl::opt<std::string> RulesOption("tally-rules", cl::desc("What Tally instruments"),
                                 cl::value_desc("rules"), cl::ZeroOrMore);
cl::opt<std::string> RulesFileOption("tally-rules-file", cl::desc("A file of Tally rules"),
                                     cl::value_desc("path"), cl::ZeroOrMore);
cl::opt<bool> AutoUpdateOption("tally-auto-update",
                               cl::desc("Take `set update=auto` where the rules do not set it"),
                               cl::ZeroOrMore);

std::string environment(const char *Name) {
  const char *Text = std::getenv(Name);
  return Text ? Text : "";
}

} // namespace

RuleSet::RuleSet(const Module &M) {
  const bool HasOption = RulesOption.getNumOccurrences() || RulesFileOption.getNumOccurrences();
  const std::string Text = HasOption ? RulesOption : environment("TALLY_RULES");
  const std::string Path = HasOption ? RulesFileOption : environment("TALLY_RULES_FILE");
  Origin = !Path.empty() ? Path : HasOption ? "<rules>" : "TALLY_RULES";

  if (Path.empty())
    parse(M, Text);
  else if (!Text.empty())
    reportError(M, "rules are given both as text and as the file '" + Path + "': give one");
  else if (auto File = MemoryBuffer::getFile(Path))
    parse(M, (*File)->getBuffer());
  else
    reportError(M, "cannot read the rules in '" + Path + "': " + File.getError().message());

  if (!Parsed)
    parse(M, "");
  Matched.resize(Parsed->count);
  Misses.resize(Parsed->count);

  // Firmware never ends, and an interrupt or another task may take its dump at any instruction.
  if (settings().bare && !settings().optimize_given)
    Parsed->settings.optimize = Triple(M.getTargetTriple()).isWasm();

  const tally_update_setting Update = settings().update;
  const bool IsAuto =
      Update == TALLY_SET_AUTO || (Update == TALLY_SET_NO_UPDATE && AutoUpdateOption);
  // Elsewhere a shard is reached through ordinary thread-local storage, which is not always safe.
  Sharded = Update == TALLY_SET_SHARDED || (IsAuto && isX64(M) && !bypassesLibcToClone(M));
}

void RuleSet::parse(const Module &M, StringRef Text) {
  tally_rules_error Error;
  Parsed.reset(tally_rules_parse(Text.data(), Text.size(), &Error));
  if (!Parsed)
    reportError(M, describe(Error.position) + Error.cause);
}

std::string RuleSet::describe(tally_position Position) const {
  return (Origin + ":" + Twine(Position.line) + ":" + Twine(Position.column) + ": ").str();
}

std::string RuleSet::describe(const tally_rule &Rule) const {
  return describe(Rule.position) + "'" + Rule.text + "'";
}

uint64_t RuleSet::hash() const {
  if (all().empty())
    return 0;
  // The other settings change no count, so modules may differ in them.
  std::string Text = (Twine(settings().buckets) + " " + Twine(settings().fidelity)).str();
  for (const tally_rule &Rule : all())
    Text.append("\n").append(Rule.text);
  return xxHash64(Text);
}

} // namespace tally
