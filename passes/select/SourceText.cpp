#include "select/SourceText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tally {
namespace {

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

} // namespace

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

void SourceText::readLabels(StringRef Path) {
  SmallString<128> Real;
  if (sys::fs::real_path(Path, Real) || Opened.count(Real) || !open(Real))
    return;
  const StringRef Text = Files.getMemoryBuffer(open(Real))->getBuffer();
  for (size_t Quote = Text.find('"'); Quote != StringRef::npos; Quote = Text.find('"', Quote + 1)) {
    const StringRef Before = Text.take_front(Quote).rtrim();
    const StringRef Quoted = Text.drop_front(Quote + 1).split('"').first;
    if (!endsWith(Before, "include")) {
      noteLabel(Before, Quoted);
      continue;
    }
    SmallString<128> Header = sys::path::parent_path(Real);
    sys::path::append(Header, Quoted);
    readLabels(Header);
  }
}

} // namespace tally
