#include "select/SourceText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tally {
namespace {

cl::list<std::string> HeaderFolders("tally-header-folder",
                                    cl::desc("A folder in which Tally looks for headers"),
                                    cl::value_desc("path"));

bool isIdentifierCharacter(char C) { return isAlnum(C) || C == '_'; }

/// Removes the last word from the text, and returns it.
StringRef takeLastWord(StringRef &Text) {
  Text = Text.rtrim();
  const StringRef Whole = Text;
  while (!Text.empty() && isIdentifierCharacter(Text.back()))
    Text = Text.drop_back();
  return Whole.drop_front(Text.size());
}

/// Removes a closing parenthesis and all back to its partner, within one statement.
bool dropParenthesised(StringRef &Text) {
  Text = Text.rtrim();
  for (int Depth = 0; !Text.empty() && Text.back() != ';' && (Depth > 0 || Text.back() == ')');) {
    Depth += (Text.back() == ')') - (Text.back() == '(');
    Text = Text.drop_back();
    if (Depth == 0)
      return true;
  }
  return false;
}

/// Gives the text before each occurrence, without the white space at its end, and the text after.
void forEachOccurrence(StringRef Text, StringRef Wanted,
                       function_ref<void(StringRef Before, StringRef After)> Visit) {
  for (size_t At = Text.find(Wanted); At != StringRef::npos; At = Text.find(Wanted, At + 1))
    Visit(Text.take_front(At).rtrim(), Text.drop_front(At + Wanted.size()));
}

} // namespace

ArrayRef<std::string> headerFolders() { return HeaderFolders; }

unsigned SourceText::open(StringRef Path) {
  auto [Known, IsNew] = Opened.try_emplace(Path, 0);
  // Reading a pipe again could block.
  if (IsNew && sys::fs::is_regular_file(Path))
    if (auto Contents = MemoryBuffer::getFile(Path))
      Known->second = Files.AddNewSourceBuffer(std::move(*Contents), SMLoc());
  return Known->second;
}

StringRef SourceText::identifierAt(StringRef Path, unsigned Line, unsigned Column) {
  const unsigned File = open(Path);
  const SMLoc Start = File ? Files.FindLocForLineAndColumn(File, Line, Column) : SMLoc();
  if (!Start.isValid())
    return "";
  const char *End = Files.getMemoryBuffer(File)->getBufferEnd();
  return StringRef(Start.getPointer(), End - Start.getPointer()).take_while(isIdentifierCharacter);
}

/// `Before` is the file up to the quoted `Symbol`.
void SourceText::noteLabel(StringRef Before, StringRef Symbol) {
  if (!Before.consume_back("(") || takeLastWord(Before).trim('_') != "asm")
    return;
  if (StringRef Rest = Before;
      is_contained(ArrayRef<StringRef>{"noexcept", "__THROW"}, takeLastWord(Rest)))
    Before = Rest;
  // After a keyword it is an asm statement.
  const StringRef Name = dropParenthesised(Before) ? takeLastWord(Before) : "";
  if (!Name.empty() && !is_contained(ArrayRef<StringRef>{"if", "for", "while"}, Name) &&
      takeLastWord(Before) != "define")
    Labels.try_emplace(Symbol, Name);
}

StringRef SourceText::findHeader(StringRef Name) {
  auto [Known, IsNew] = Headers.try_emplace(Name);
  for (auto Folder = HeaderFolders.begin(); IsNew && Folder != HeaderFolders.end(); ++Folder)
    if (!sys::fs::real_path(*Folder + "/" + Name, Known->second))
      break;
  return Known->second;
}

void SourceText::readWithHeaders(StringRef Path, StringSet<> &Done,
                                 function_ref<void(StringRef Text)> Read) {
  SmallString<128> Real;
  if (Done.contains(Path) || sys::fs::real_path(Path, Real) || !Done.insert(Real).second ||
      !open(Real))
    return;
  const StringRef Text = Files.getMemoryBuffer(open(Real))->getBuffer();
  Read(Text);
  forEachOccurrence(Text, "include", [&](StringRef Before, StringRef After) {
    After = After.ltrim(" \t");
    const bool IsQuoted = After.consume_front("\"");
    if (!endsWith(Before, "#") || (!IsQuoted && !After.consume_front("<")))
      return;
    const StringRef Name = After.take_front(After.find_first_of("\">\n"));
    const std::string Beside = (sys::path::parent_path(Real) + "/" + Name).str();
    readWithHeaders(IsQuoted && sys::fs::exists(Beside) ? Beside : findHeader(Name), Done, Read);
  });
}

void SourceText::readLabels(StringRef Path) {
  readWithHeaders(Path, ReadForLabels, [&](StringRef Text) {
    forEachOccurrence(Text, "\"", [&](StringRef Before, StringRef After) {
      noteLabel(Before, After.split('"').first);
    });
  });
}

void SourceText::readNamespaces(StringRef Path) {
  readWithHeaders(Path, ReadForNamespaces, [&](StringRef Text) {
    forEachOccurrence(Text, "namespace ", [&](StringRef Before, StringRef After) {
      // `inline namespace a {`, or `namespace a::inline b {`. Anything else is no definition.
      SmallVector<StringRef, 2> Parts;
      const StringRef Head = After.take_while(
          [](char C) { return isIdentifierCharacter(C) || isSpace(C) || C == ':'; });
      if (!startsWith(After.drop_front(Head.size()), "{"))
        return;
      Head.split(Parts, "::");
      for (StringRef Part : Parts) {
        Part = Part.ltrim();
        const bool IsInline = Part.consume_front("inline ") || endsWith(Before, "inline");
        Namespaces[Part.ltrim().take_while(isIdentifierCharacter)] |= IsInline;
      }
    });
  });
}

std::optional<bool> SourceText::isInlineNamespace(StringRef Name) const {
  const auto Found = Namespaces.find(Name);
  return Found == Namespaces.end() ? std::nullopt : std::optional(Found->second);
}

} // namespace tally
